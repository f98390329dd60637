/**
 * One node in one boot, assembled from its layers. {@link Node} is its top part, with LNet, the
 * applications and the NICs. Sim steps it through {@link Host}, which calls the drivers' parts
 * directly, and the actors step it through {@link WindowedNode}. It reaches a driver only through
 * {@code lnd}.
 */
@NullMarked
package lnetlab.host;

import org.jspecify.annotations.NullMarked;
