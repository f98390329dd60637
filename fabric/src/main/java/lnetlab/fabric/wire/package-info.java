/**
 * What the JVMs of a cluster run say to each other, its binary form, and the {@link Member} that
 * steps a fabric member's ports. It uses {@code core} and {@code net}, and no Akka.
 */
@NullMarked
package lnetlab.fabric.wire;

import org.jspecify.annotations.NullMarked;
