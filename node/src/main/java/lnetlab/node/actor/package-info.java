/**
 * A node as an actor system: {@link NodeJvmActor} talks to other JVMs, and below it are an actor
 * for the node, each interface, each endpoint and each live transaction. Each of those owns one
 * part of the model, and they pass a {@link Step} between them. It uses {@code host}, {@code lnd}
 * and {@code fabric}, and is the module's only package that knows Akka.
 */
@NullMarked
package lnetlab.node.actor;

import org.jspecify.annotations.NullMarked;
