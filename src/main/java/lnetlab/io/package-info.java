/**
 * Reading what people type: YAML with its line numbers, units, names, and errors that say where and
 * why. It knows no scenario keys.
 */
@NullMarked
package lnetlab.io;

import org.jspecify.annotations.NullMarked;
