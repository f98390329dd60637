/**
 * What every layer of a node shares: its virtual clock, queued work, stalls, buffers, and the
 * little that outlives a power-off. It knows none of those layers.
 */
@NullMarked
package lnetlab.kernel;

import org.jspecify.annotations.NullMarked;
