/**
 * The conductor's actor system, and the start of a fabric member's or a node's. It uses their
 * actors and nothing of scenarios, and is the module's only package that knows Akka.
 */
@NullMarked
package lnetlab.engine.cluster.actor;

import org.jspecify.annotations.NullMarked;
