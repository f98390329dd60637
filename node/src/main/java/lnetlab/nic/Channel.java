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
  static final int LANES = 2;

  /** A buffer that waits for a write. */
  record Region(int context, int key, Buffer buffer) {}

  final long id;
  final Nid peer;
  final InterfaceId remote;
  final List<Region> regions = new ArrayList<>();
  final @Nullable Lane[] lanes = new Lane[LANES];

  Channel(long id, Nid peer, InterfaceId remote) {
    this.id = id;
    this.peer = peer;
    this.remote = remote;
  }

  Lane lane(int number) {
    Lane lane = lanes[number];
    if (lane == null) {
      lane = new Lane();
      lanes[number] = lane;
    }
    return lane;
  }

  /** Whether the other end has been heard from. */
  boolean isAnswered() {
    return lane(0).nextIn > 0;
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
