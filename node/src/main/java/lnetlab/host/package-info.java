/**
 * One node in one boot, assembled from its layers. Engines step a {@link lnetlab.host.Host} and
 * touch nothing inside it.
 */
@NullMarked
package lnetlab.host;

import org.jspecify.annotations.NullMarked;
