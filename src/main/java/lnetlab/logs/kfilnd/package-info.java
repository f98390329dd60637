/**
 * Rebuilds kfilnd's transactions from real logs, and reasons from their tags, lifetimes and
 * statuses to what went wrong. It also writes the scenario that replays a finding. It is registered
 * as a {@code DriverDiagnostics}, and nothing imports it.
 */
@NullMarked
package lnetlab.logs.kfilnd;

import org.jspecify.annotations.NullMarked;
