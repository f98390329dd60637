package lnetlab.lnet;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.lnd.LnetMessage;
import org.jspecify.annotations.Nullable;

/** A send takes a credit of its peer and then one of the interface, and queues for each in turn. */
final class Credits implements State {
  private final int perInterface;
  private final int perPeer;

  /** By peer, the messages that hold or wait for one of its credits. */
  @NotHashed("it follows from the queues and the transactions")
  private final Long2LongOpenHashMap demand;

  private final List<LnetMessage> waitingForPeer;
  private final List<LnetMessage> waitingForInterface;
  private int taken;

  Credits(int perInterface, int perPeer) {
    this.perInterface = perInterface;
    this.perPeer = perPeer;
    demand = new Long2LongOpenHashMap(2);
    waitingForPeer = new ArrayList<>();
    waitingForInterface = new ArrayList<>();
  }

  /** Whether the message got both credits. If not, a later release returns it. */
  boolean acquire(LnetMessage message) {
    if (demand.addTo(message.hop().address(), 1) >= perPeer) {
      waitingForPeer.add(message);
      return false;
    }
    return acquireInterface(message);
  }

  private boolean acquireInterface(LnetMessage message) {
    if (taken == perInterface) {
      waitingForInterface.add(message);
      return false;
    }
    taken++;
    return true;
  }

  /** Gives back a credit of the interface, and returns the message that can go because of it. */
  @Nullable LnetMessage releaseInterface() {
    if (waitingForInterface.isEmpty()) {
      taken--;
      return null;
    }
    return waitingForInterface.remove(0);
  }

  /** Gives back a credit of the peer, and returns the message that can go because of it. */
  @Nullable LnetMessage releasePeer(Nid remote) {
    if (demand.addTo(remote.address(), -1) <= perPeer) {
      return null;
    }
    int index = 0;
    while (!waitingForPeer.get(index).hop().equals(remote)) {
      index++;
    }
    LnetMessage next = waitingForPeer.remove(index);
    return acquireInterface(next) ? next : null;
  }

  int taken() {
    return taken;
  }
}
