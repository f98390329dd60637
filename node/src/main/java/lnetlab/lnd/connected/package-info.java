/**
 * What drivers with connections have in common: a table of peers, their timers, and numbers for
 * their transfers. It builds on {@code lnd} and knows no protocol, which each driver brings as its
 * {@link PeerConnection}.
 */
@NullMarked
package lnetlab.lnd.connected;

import org.jspecify.annotations.NullMarked;
