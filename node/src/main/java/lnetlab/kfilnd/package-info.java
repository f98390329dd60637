/**
 * The kfilnd driver: transactions, peers, keys, replay and {@code fail_loc}, with its flaws. It
 * sees LNet above and the NIC below, and nothing of scenarios or verdicts.
 */
@NullMarked
package lnetlab.kfilnd;

import org.jspecify.annotations.NullMarked;
