/**
 * What a run leaves behind: its folder, JSON, JUnit XML, and text for the terminal. Files appear
 * whole or not at all.
 */
@NullMarked
package lnetlab.output;

import org.jspecify.annotations.NullMarked;
