/**
 * The network's model: packets, links, each node's {@link Port}, and how faults strike packets. It
 * uses only {@code core} and names no driver, and both sim and the fabric's actors step it.
 */
@NullMarked
package lnetlab.net;

import org.jspecify.annotations.NullMarked;
