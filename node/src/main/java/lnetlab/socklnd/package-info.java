/**
 * LNet's driver for TCP. It uses only what {@code lnd} gives to every driver, and TCP itself is the
 * NIC's connections.
 */
@NullMarked
package lnetlab.socklnd;

import org.jspecify.annotations.NullMarked;
