/**
 * The tags of Lustre, and the rows of behaviour in which they differ. The model asks for a row, and
 * never for a version number. It uses only {@code core}.
 */
@NullMarked
package lnetlab.release;

import org.jspecify.annotations.NullMarked;
