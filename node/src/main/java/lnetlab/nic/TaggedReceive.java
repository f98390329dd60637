package lnetlab.nic;

import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
import lnetlab.kernel.Buffer;
import lnetlab.packet.Packet;

/** A buffer that waits for one packet with this source, endpoint and tag. */
public record TaggedReceive(int context, int from, int endpoint, int tag, Buffer buffer)
    implements Hashable {
  boolean matches(Packet packet) {
    return tag == packet.tag() && from == packet.from() && endpoint == packet.endpoint();
  }

  @Override
  public void hashInto(Hasher hasher) {
    hasher.add(context, from).add(endpoint, tag).add(buffer);
  }
}
