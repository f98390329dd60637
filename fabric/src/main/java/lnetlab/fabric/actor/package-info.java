/**
 * The fabric's actor, and the Akka plumbing that all three roles share. This is the module's only
 * package that knows Akka.
 */
@NullMarked
package lnetlab.fabric.actor;

import org.jspecify.annotations.NullMarked;
