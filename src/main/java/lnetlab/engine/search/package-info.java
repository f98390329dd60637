/**
 * Searches a scenario's schedules for violations, at random or exhaustively, and shrinks what it
 * finds into ordinary scenarios. It steps the same world as sim, and knows no ticket and no bug
 * pattern.
 */
@NullMarked
package lnetlab.engine.search;

import org.jspecify.annotations.NullMarked;
