/**
 * A node as an actor system: a top actor that talks to other JVMs, the node actor, an actor for
 * each endpoint, and one for each live transaction. They are thin shells around a {@link
 * lnetlab.host.Host}, and this is the module's only package that knows Akka.
 */
@NullMarked
package lnetlab.node.actor;

import org.jspecify.annotations.NullMarked;
