/**
 * The sim engine: the whole model stepped on one thread. Searches step the same world, and save and
 * restore it.
 */
@NullMarked
package lnetlab.sim;

import org.jspecify.annotations.NullMarked;
