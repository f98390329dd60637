package lnetlab.lnet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import lnetlab.core.state.OnlyShown;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Slots;

/** The state that only routes, discovery and recovery need. A node on one wire does without it. */
final class Site implements State {
  /** In the order in which selection looks at them. */
  final List<Route> routes = new ArrayList<>();

  final List<Peer> gateways = new ArrayList<>();
  final List<PeerNi> peersInRecovery = new ArrayList<>();

  /** The peers for which discovery has something to do in this step. */
  final Deque<Peer> toDiscover = new ArrayDeque<>();

  /** The peer behind each ping and push of discovery that is in flight. */
  final Slots<Peer> asked = new Slots<>();

  final List<FaultRule> rules = new ArrayList<>();

  /** Whether {@code lnetctl lnet unconfigure} has stopped LNet. */
  boolean stopped;

  Policies policies = Policies.NONE;

  /** A router's pools, by {@link Forwarding.Pool}. */
  final List<Credits> pools = new ArrayList<>();

  Forwarding.Mode routing = Forwarding.Mode.DISABLED;
  @PointInTime long routingChanged = Time.NEVER;

  /** When the monitor next looks for responses that are overdue, unless that is in the past. */
  @PointInTime long nextScan;

  /** It grows whenever the node's list of interfaces changes. */
  int sequence = 1;

  /** Counts choices, so that the least recent one can be found. */
  long choices;

  long draws;

  /** The fewest that any pool of each {@link LowestCredits.Pool} has had free. */
  @OnlyShown final int[] lowest = new int[LowestCredits.Pool.values().length];

  Site(long now) {
    nextScan = now;
    Arrays.fill(lowest, Integer.MAX_VALUE);
  }
}
