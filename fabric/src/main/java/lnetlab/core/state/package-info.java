/**
 * Hashes and copies of the model's {@link State}, both derived from its fields, and the seeded
 * draws that stand in for randomness. It uses no other folder.
 */
@NullMarked
package lnetlab.core.state;

import org.jspecify.annotations.NullMarked;
