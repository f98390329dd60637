/**
 * Reads the lines of {@code lctl dk}, console and syslog files, and puts them in time order. It
 * uses only {@code io} and {@code core}. What a line means is for a folder below this one that is
 * named for its driver, and writing logs is in {@code output.dk}.
 */
@NullMarked
package lnetlab.logs;

import org.jspecify.annotations.NullMarked;
