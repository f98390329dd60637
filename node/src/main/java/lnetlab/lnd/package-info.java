/**
 * What lies between LNet and a driver: the {@link lnetlab.lnd.Driver} that plugs in, the events and
 * effects of its parts, and the NIC. It names no driver, and knows nothing of LNet's core.
 */
@NullMarked
package lnetlab.lnd;

import org.jspecify.annotations.NullMarked;
