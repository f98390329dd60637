/**
 * What travels between nodes: packets, their content, addresses and error numbers. All of it is
 * immutable.
 */
@NullMarked
package lnetlab.core.address;

import org.jspecify.annotations.NullMarked;
