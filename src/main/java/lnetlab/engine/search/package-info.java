/**
 * Searches a scenario's schedules for violations, at random or exhaustively. It steps the world of
 * {@code engine.sim}, and knows no driver, ticket or bug pattern.
 */
@NullMarked
package lnetlab.engine.search;

import org.jspecify.annotations.NullMarked;
