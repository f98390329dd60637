/**
 * Writes a history as Lustre's logs. LNet and each driver spell their own facts through {@code
 * DriverLog}, and this adds the prefixes.
 */
@NullMarked
package lnetlab.logs.dk;

import org.jspecify.annotations.NullMarked;
