/**
 * The text of Lustre's logs: reads {@code lctl dk}, console and syslog lines into statements in
 * time order, and writes a run's history in the same form. It draws no conclusions.
 */
@NullMarked
package lnetlab.logs;

import org.jspecify.annotations.NullMarked;
