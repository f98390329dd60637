/**
 * Answers the command lines of {@code lnetctl} and {@code lctl} with the real tools' YAML. It reads
 * and steers LNet, and runs no shell.
 */
@NullMarked
package lnetlab.app.lnetctl;

import org.jspecify.annotations.NullMarked;
