/**
 * LNet's driver for InfiniBand and RoCE. It uses only what {@code lnd} gives to every driver, and a
 * reliable queue pair is one of the NIC's connections.
 */
@NullMarked
package lnetlab.o2iblnd;

import org.jspecify.annotations.NullMarked;
