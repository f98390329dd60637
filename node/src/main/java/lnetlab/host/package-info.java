/**
 * One node in one boot, assembled from its layers. A {@link Stepper} takes a {@link Node} through
 * its steps, on sim with direct ports and on the cluster inside a {@link WindowedNode}. It reaches
 * a driver only through {@code lnd}.
 */
@NullMarked
package lnetlab.host;

import org.jspecify.annotations.NullMarked;
