package lnetlab.lnd;

import lnetlab.core.address.Nid;

/**
 * An LNet message as it crosses a net. Routers pass it on with the same source and destination.
 *
 * @param attempt how often its sender has sent it before
 * @param direct for a GET, whether the data moves in the same transfer, with no REPLY
 */
public record Envelope(Header header, Nid source, Nid destination, int attempt, boolean direct) {
  /** The bytes that this transfer moves. */
  public int payloadSize() {
    return header.type() == Header.Type.GET && !direct ? 0 : header.size();
  }

  /** Its payload or, for a GET that brings its own data, that. */
  public int movedBytes() {
    return direct ? header.size() : payloadSize();
  }
}
