/**
 * The command line. Each command parses, calls the engines, and prints; results go to standard
 * output and all else to standard error. It may use every other folder but a driver's.
 */
@NullMarked
package lnetlab.cli;

import org.jspecify.annotations.NullMarked;
