package lnetlab.nic;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.state.State;
import lnetlab.kernel.Buffer;
import org.jspecify.annotations.Nullable;

/** A NIC's end of one connection. */
final class Channel implements State {

  /** A buffer that waits for a write. */
  record Region(int context, int key, Buffer buffer) {}

  final long id;
  final Nid peer;
  final InterfaceId remote;
  final List<Region> regions = new ArrayList<>();

  /** The handshake is in the first lane. Only some drivers use the second. */
  final Lane first = new Lane();

  @Nullable Lane second;

  /** How long its greeting is retried, if it is the end that connects. */
  final long addressTimeout;

  Channel(long id, Nid peer, InterfaceId remote, long addressTimeout) {
    this.addressTimeout = addressTimeout;
    this.id = id;
    this.peer = peer;
    this.remote = remote;
  }

  Lane lane(int number) {
    if (number == 0) {
      return first;
    }
    second = second == null ? new Lane() : second;
    return second;
  }

  /** Whether the other end has been heard from. */
  boolean isAnswered() {
    return first.nextIn > 0;
  }

  @Nullable Region takeRegion(int key) {
    for (int i = 0; i < regions.size(); i++) {
      if (regions.get(i).key() == key) {
        return regions.remove(i);
      }
    }
    return null;
  }
}
