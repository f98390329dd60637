package lnetlab.lnet;

import lnetlab.core.address.Nid;
import org.jspecify.annotations.Nullable;

/**
 * Where a PUT or a GET is addressed, and the local endpoint that it leaves from.
 *
 * @param source the NID to send from, or null to let LNet choose
 */
public record Destination(
    Nid peer, @Nullable Nid source, int portal, long matchBits, int localEndpoint) {}
