/**
 * A run's summary for the terminal, and its history as a file. It reads what the engines give, and
 * the folders below it write stories, reports and Lustre's logs.
 */
@NullMarked
package lnetlab.output;

import org.jspecify.annotations.NullMarked;
