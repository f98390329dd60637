/**
 * What every layer of a node shares: its virtual clock, queued work, stalls, buffers, the faults
 * that act inside it, and the little that outlives a power-off. It uses only {@code core} and
 * {@code net}.
 */
@NullMarked
package lnetlab.kernel;

import org.jspecify.annotations.NullMarked;
