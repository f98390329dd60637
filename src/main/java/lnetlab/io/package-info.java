/**
 * Text and files: YAML with its line numbers, units, JSON, tables, JUnit XML, output folders, and
 * errors that say where and why. It uses only {@code core}, and knows no scenario keys.
 */
@NullMarked
package lnetlab.io;

import org.jspecify.annotations.NullMarked;
