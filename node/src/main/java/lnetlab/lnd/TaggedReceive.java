package lnetlab.lnd;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.state.PointInTime;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.net.Packet;

/**
 * A buffer that waits for one packet with this source, endpoint and tag.
 *
 * @param cancelAt when a cancel that is under way takes it
 */
public record TaggedReceive(
    int context,
    InterfaceId from,
    int endpoint,
    int tag,
    Buffer buffer,
    @PointInTime long cancelAt) {
  public TaggedReceive(int context, InterfaceId from, int endpoint, int tag, Buffer buffer) {
    this(context, from, endpoint, tag, buffer, Time.NEVER);
  }

  public TaggedReceive cancelledAt(long time) {
    return new TaggedReceive(context, from, endpoint, tag, buffer, Math.min(cancelAt, time));
  }

  public boolean matches(Packet packet) {
    return tag == packet.tag()
        && from.bits() == packet.from().bits()
        && endpoint == packet.endpoint();
  }
}
