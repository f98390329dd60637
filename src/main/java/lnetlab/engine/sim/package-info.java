/**
 * The sim engine: the whole model stepped on one thread. Searches step the same world, and save and
 * restore it.
 */
@NullMarked
package lnetlab.engine.sim;

import org.jspecify.annotations.NullMarked;
