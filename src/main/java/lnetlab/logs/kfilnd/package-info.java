/**
 * Rebuilds transactions from the statements of real logs, and reasons from their tags, lifetimes
 * and statuses to what went wrong. It also writes the scenario that replays an incident. It knows
 * the driver's state table and fixes, and no particular log.
 */
@NullMarked
package lnetlab.logs.kfilnd;

import org.jspecify.annotations.NullMarked;
