/**
 * Writes a history as Lustre's logs. Each driver spells its own facts, and this adds the prefixes.
 */
@NullMarked
package lnetlab.output.dk;

import org.jspecify.annotations.NullMarked;
