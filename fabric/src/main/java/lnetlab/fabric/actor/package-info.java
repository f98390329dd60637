/**
 * A fabric member's actors, and the transport between JVMs that all three roles share. It uses only
 * {@code fabric.wire}, and is the module's only package that knows Akka.
 */
@NullMarked
package lnetlab.fabric.actor;

import org.jspecify.annotations.NullMarked;
