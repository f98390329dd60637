/**
 * Runs a scenario for many seeds and settings on sim, and adds the runs up in memory that does not
 * grow with the seeds. The sums do not depend on the order of the runs, so threads and shards
 * change no figure.
 */
@NullMarked
package lnetlab.engine.sweep;

import org.jspecify.annotations.NullMarked;
