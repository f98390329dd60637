/**
 * Writes kfilnd's log lines, rebuilds its transactions from real ones, and reasons from their tags,
 * lifetimes and statuses to what went wrong. It also writes the scenario that replays a finding. It
 * is registered as services, and nothing imports it.
 */
@NullMarked
package lnetlab.logs.kfilnd;

import org.jspecify.annotations.NullMarked;
