/**
 * Virtual time: events, their order, and the moments that triggers resolve. Every engine schedules
 * through it. It reads no clock.
 */
@NullMarked
package lnetlab.time;

import org.jspecify.annotations.NullMarked;
