package lnetlab.lnet;

import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.state.OnlyShown;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/** One interface of a peer. Messages may hold it after it has left the table. */
public final class PeerNi implements Shared {
  private final Nid nid;
  private final Credits credits;
  private final HealthValue health = new HealthValue();

  @OnlyShown private long @Nullable [] counts;

  Peer peer;
  boolean up;
  long lastChosen;
  long timesChosen;
  long queuedBytes;

  /** The router buffers that its messages may hold, once it has sent one to forward. */
  @Nullable Credits bufferCredits;

  /** The local NID that a peer without multi-rail knows us by. */
  @Nullable Nid usualSource;

  /** The second in which it was last heard from, or never. */
  @PointInTime long lastHeard = Time.NEVER;

  /** The second of the last report from a driver, or never. */
  @PointInTime long lastReport = Time.NEVER;

  PeerNi(Nid nid, Peer peer, int credits, boolean up) {
    this.nid = nid;
    this.peer = peer;
    this.up = up;
    this.credits = new Credits(credits);
  }

  public Nid nid() {
    return nid;
  }

  public Peer peer() {
    return peer;
  }

  /** They are 0 if it is on no local net. */
  public Credits credits() {
    return credits;
  }

  public @Nullable Credits bufferCredits() {
    return bufferCredits;
  }

  public HealthValue health() {
    return health;
  }

  /** It is made on first use, since nothing is counted for the many peers behind routers. */
  public Tally tally() {
    counts = counts == null ? Tally.empty() : counts;
    return new Tally(counts);
  }

  public boolean isUp() {
    return up;
  }

  public long queuedBytes() {
    return queuedBytes;
  }

  boolean isOn(Net net) {
    return nid.netBits() == net.bits();
  }

  boolean wasHeard() {
    return lastHeard != Time.NEVER;
  }
}
