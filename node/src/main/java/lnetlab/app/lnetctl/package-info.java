/**
 * Reads the command lines of {@code lnetctl} and {@code lctl}, and answers them with the real
 * tools' YAML. It reads and steers {@code lnet}, names no driver's class, and runs no shell.
 */
@NullMarked
package lnetlab.app.lnetctl;

import org.jspecify.annotations.NullMarked;
