/**
 * Hashing of history and of model state, and the seeded draws that stand in for randomness. It
 * depends on nothing.
 */
@NullMarked
package lnetlab.core.state;

import org.jspecify.annotations.NullMarked;
