/**
 * LNet above the driver: PUT, GET, ACK and REPLY, matching by portal and match bits, credits, and
 * the response timeout. It reaches the driver only through {@link lnetlab.lnet.Lnd}.
 */
@NullMarked
package lnetlab.lnet;

import org.jspecify.annotations.NullMarked;
