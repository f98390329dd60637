/**
 * Virtual time: events, their order, and the named times that triggers resolve. Every engine
 * schedules through it. It reads no clock, and uses only the rest of {@code core}.
 */
@NullMarked
package lnetlab.core.time;

import org.jspecify.annotations.NullMarked;
