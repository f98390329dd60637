/**
 * Text and files: units, JSON, tables, JUnit XML, output folders, and errors that say why. It uses
 * only {@code core}, and knows no scenario keys.
 */
@NullMarked
package lnetlab.io;

import org.jspecify.annotations.NullMarked;
