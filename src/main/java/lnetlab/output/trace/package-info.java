/**
 * A whole run in the Trace Event format, which Perfetto opens. It plays the scenario again on sim,
 * since no fact tells of credits.
 */
@NullMarked
package lnetlab.output.trace;

import org.jspecify.annotations.NullMarked;
