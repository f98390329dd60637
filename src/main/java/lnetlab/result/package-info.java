/**
 * What a run found, as {@code result.json} and the Java API give it. These are plain values, and
 * use no other folder.
 */
@NullMarked
package lnetlab.result;

import org.jspecify.annotations.NullMarked;
