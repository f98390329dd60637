/**
 * What every engine shares. {@link FaultScheduler} drives an {@link Engine} through a scenario's
 * faults, power and triggers, and {@link ResultCollector} checks, digests and counts the history.
 * It uses {@code check} and {@code scenario}, and knows no particular engine.
 */
@NullMarked
package lnetlab.engine.run;

import org.jspecify.annotations.NullMarked;
