/**
 * Virtual time: events, their order, and the named times that triggers resolve. Every engine
 * schedules through it. It reads no clock.
 */
@NullMarked
package lnetlab.core.time;

import org.jspecify.annotations.NullMarked;
