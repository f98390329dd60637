package lnetlab.nic;

import lnetlab.hash.PointInTime;
import lnetlab.kernel.Buffer;
import lnetlab.packet.Packet;
import lnetlab.time.Time;

/** A buffer that waits for one packet with this source, endpoint and tag. */
public record TaggedReceive(
    int context, int from, int endpoint, int tag, Buffer buffer, @PointInTime long cancelAt) {
  public TaggedReceive(int context, int from, int endpoint, int tag, Buffer buffer) {
    this(context, from, endpoint, tag, buffer, Time.NEVER);
  }

  TaggedReceive cancelledAt(long time) {
    return new TaggedReceive(context, from, endpoint, tag, buffer, Math.min(cancelAt, time));
  }

  boolean matches(Packet packet) {
    return tag == packet.tag() && from == packet.from() && endpoint == packet.endpoint();
  }
}
