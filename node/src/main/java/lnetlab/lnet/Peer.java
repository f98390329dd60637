package lnetlab.lnet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Shared;
import org.jspecify.annotations.Nullable;

/** Another node, as far as this one knows it. */
public final class Peer implements Shared {
  final List<PeerNi> nis = new ArrayList<>(2);
  Nid primary;

  /** The sequence number of ours that it has acknowledged. */
  int acknowledged;

  /** What a round of discovery has so far. */
  @Nullable Round round;

  /** Present while routes lead through it. */
  @Nullable Gateway gateway;

  /** What a failure costs it, in a release that has such a thing. With 0, LNet's parameter says. */
  int sensitivity;

  private int flags;

  Peer(Nid primary) {
    this.primary = primary;
  }

  public Nid primary() {
    return primary;
  }

  /** Those of one net are together, and the primary's net is first. */
  public List<PeerNi> nis() {
    List<Net> nets = nis.stream().map(ni -> ni.nid().net()).distinct().toList();
    return nis.stream()
        .sorted(Comparator.comparingInt(ni -> nets.indexOf(ni.nid().net())))
        .toList();
  }

  public boolean is(PeerFlag flag) {
    return (flags & flag.mask()) != 0;
  }

  public int sensitivity() {
    return sensitivity;
  }

  public int state() {
    return flags;
  }

  public boolean isGateway() {
    return gateway != null;
  }

  void set(PeerFlag flag, boolean on) {
    flags = on ? flags | flag.mask() : flags & ~flag.mask();
  }

  void makeMultiRail() {
    if (!is(PeerFlag.MULTI_RAIL)) {
      set(PeerFlag.MULTI_RAIL, true);
      nis.forEach(ni -> ni.usualSource = null);
    }
  }

  Round round() {
    round = round == null ? new Round() : round;
    return round;
  }
}
