/**
 * What travels between nodes: packets, their content, addresses and error numbers. All of it is
 * immutable.
 */
@NullMarked
package lnetlab.packet;

import org.jspecify.annotations.NullMarked;
