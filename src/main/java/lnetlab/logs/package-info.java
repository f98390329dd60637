/**
 * Reads the messages of {@code lctl dk}, console and syslog files, as people save or paste them.
 * What they mean is for the folders below this one, and writing logs is in {@code output.dk}.
 */
@NullMarked
package lnetlab.logs;

import org.jspecify.annotations.NullMarked;
