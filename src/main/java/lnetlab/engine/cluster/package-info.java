/**
 * The cluster engine: the conductor grants windows of virtual time to JVMs that it starts, watches
 * and kills. Its Akka side is in {@code cluster.actor}.
 */
@NullMarked
package lnetlab.engine.cluster;

import org.jspecify.annotations.NullMarked;
