/**
 * The conductor's actor system, and the start of a fabric member's or a node's. This is the
 * module's only package that knows Akka.
 */
@NullMarked
package lnetlab.engine.cluster.actor;

import org.jspecify.annotations.NullMarked;
