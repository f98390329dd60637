/** What the JVMs of a cluster run say to each other, and its binary form. It has no Akka in it. */
@NullMarked
package lnetlab.fabric.wire;

import org.jspecify.annotations.NullMarked;
