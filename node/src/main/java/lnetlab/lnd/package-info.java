/**
 * What lies between LNet and a driver: the {@link Driver} that plugs in, the {@link Lnd} that it
 * makes, and the {@link Ports} that it calls. A driver itself goes in a folder beside this one. It
 * names no driver, and uses only {@code kernel}, {@code net} and {@code core}.
 */
@NullMarked
package lnetlab.lnd;

import org.jspecify.annotations.NullMarked;
