/**
 * Rebuilds kfilnd's transactions from real logs, and reasons from their tags, lifetimes and
 * statuses to what went wrong. It also writes the scenario that replays an incident. It asks {@code
 * kfilnd} for the state table and the fixes, and is the only other folder that may.
 */
@NullMarked
package lnetlab.logs.kfilnd;

import org.jspecify.annotations.NullMarked;
