/**
 * The cluster engine: the {@link Conductor} grants windows of virtual time to JVMs that are
 * started, watched and killed here. It builds on {@code engine.run}, and its Akka side is in {@code
 * engine.cluster.actor}.
 */
@NullMarked
package lnetlab.engine.cluster;

import org.jspecify.annotations.NullMarked;
