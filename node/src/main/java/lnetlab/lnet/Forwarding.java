package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/**
 * A router: its buffers, the status of its nets, and the delay with which routing starts and stops.
 */
public record Forwarding(Lnet lnet) {
  /** {@code lnetctl routing show} prints the ordinal. */
  public enum Mode {
    DISABLED,
    ENABLED,
    STOPPING,
    STARTING
  }

  /** The pools of buffers, by the pages that each buffer has. */
  public enum Pool {
    TINY(0, Parameter.TINY_ROUTER_BUFFERS),
    SMALL(1, Parameter.SMALL_ROUTER_BUFFERS),
    LARGE(256, Parameter.LARGE_ROUTER_BUFFERS);

    private final int pages;
    private final Parameter size;
    private final LowestCredits.Pool kind = LowestCredits.Pool.values()[ordinal()];

    Pool(int pages, Parameter size) {
      this.pages = pages;
      this.size = size;
    }

    public int pages() {
      return pages;
    }
  }

  private static final int PAGE_BYTES = 4096;

  /** Null if the node has never routed. */
  public @Nullable Credits pool(Pool pool) {
    return lnet.hasSiteState() && !lnet.site().pools.isEmpty()
        ? lnet.site().pools.get(pool.ordinal())
        : null;
  }

  private Credits poolFor(Message message) {
    return requireNonNull(pool(sizeFor(message)));
  }

  private static Pool sizeFor(Message message) {
    return message.length() == 0
        ? Pool.TINY
        : message.length() <= PAGE_BYTES ? Pool.SMALL : Pool.LARGE;
  }

  /** The buffers that the messages of one neighbour on this net may hold. */
  public int bufferCreditsOn(Net net) {
    int set = lnet.settingOn(net, Parameter.PEER_BUFFER_CREDITS);
    return set > 0 ? set : lnet.peers().creditsOn(net);
  }

  /** The driver holds the payload back until the message has a credit and then a buffer. */
  void admit(Message message) {
    PeerNi from = message.hop();
    if (message.previousHop == null) {
      message.previousHop = from;
      from.bufferCredits =
          from.bufferCredits == null
              ? new Credits(bufferCreditsOn(from.nid().net()))
              : from.bufferCredits;
      if (!from.bufferCredits.take(message, LowestCredits.Pool.PEER_BUFFER_CREDITS, lnet)) {
        noteWait(message);
        return;
      }
    }
    if (lnet.routing() == Mode.DISABLED) {
      dropWithFollowers(message);
    } else if (poolFor(message).take(message, sizeFor(message).kind, lnet)) {
      receive(message);
    } else {
      noteWait(message);
    }
  }

  /** Routing is off, so the messages that wait behind it for its credit get no buffer either. */
  private void dropWithFollowers(Message first) {
    Credits credits = requireNonNull(requireNonNull(first.previousHop).bufferCredits);
    for (Message next = first; next != null; next = credits.release(lnet.messages())) {
      lnet.note(
          new LnetFact.Dropped(
              next.op, next.envelope(), next.hop().nid(), LnetFact.Reason.NOT_ROUTING));
      lnet.receiver().discard(lnet.ni(next.ni), requireNonNull(next.arrival));
      lnet.messages().remove(next.number);
    }
  }

  private void noteWait(Message message) {
    lnet.kernel().noteOf(message.op, new LnetFact.BufferWait(message.op, message.hop().nid()));
  }

  private void receive(Message message) {
    lnet.receiver()
        .receiveInto(message, new OwnBuffer.Routed(message.op, message.length(), message.number));
  }

  void onReceived(Message message, int status) {
    message.hop = null;
    message.earlierAttempts = message.envelope().attempt();
    message.buffer = message.header.type() == Header.Type.ACK ? null : message.buffer;
    if (status == 0) {
      lnet.sender().send(message);
    } else {
      lnet.sender().finish(message, status, Health.OK);
    }
  }

  /**
   * A message that holds a buffer begins or ceases to wait for the discovery of its destination. If
   * that needs another router, the two can block each other once nothing else is left.
   */
  void onDiscoveryWait(Message message, boolean waits) {
    if (!message.isForwarded()
        || waits == message.frozen
        || (waits && lnet.isOn(message.destination.net()))) {
      return;
    }
    message.frozen = waits;
    PeerNi from = requireNonNull(message.previousHop);
    freeze(requireNonNull(from.bufferCredits), from.nid(), message);
    freeze(poolFor(message), null, message);
  }

  private void freeze(Credits credits, @Nullable Nid from, Message message) {
    boolean wereAll = credits.frozen == credits.capacity();
    credits.frozen += message.frozen ? 1 : -1;
    if (wereAll || credits.frozen == credits.capacity()) {
      lnet.note(new LnetFact.BuffersHeld(from, message.destination, !wereAll));
    }
  }

  void release(Message message) {
    Message next = poolFor(message).release(lnet.messages());
    if (next != null) {
      receive(next);
    }
    next =
        requireNonNull(requireNonNull(message.previousHop).bufferCredits).release(lnet.messages());
    if (next != null) {
      admit(next);
    }
  }

  /** Whether the router drops this message for the state of its next hop. */
  boolean takesForDead(Message message) {
    boolean newRequest = message.resends == 0 && !message.isResponse();
    if (message.isForwarded()) {
      return takesForDead(message.hop(), newRequest, true);
    }
    LnetFix fix = LnetFix.DIRECT_SEND_TO_DOWN_PEER;
    return (!lnet.has(fix) || lnet.isSwitched(fix))
        && lnet.isRouter()
        && message.origin != Message.Origin.RECOVERY
        && takesForDead(message.hop(), newRequest, false)
        && !lnet.has(fix, true);
  }

  /** Whether it would drop a new request for this neighbour. */
  boolean wouldDropFor(PeerNi hop) {
    return takesForDead(hop, true, false);
  }

  private boolean takesForDead(PeerNi hop, boolean newRequest, boolean counted) {
    long timeout = lnet.settingOn(hop.nid().net(), Parameter.PEER_TIMEOUT) * Time.SECOND;
    if (timeout == 0) {
      return false;
    }
    boolean dead = !lnet.liveness().isAlive(hop);
    boolean silent =
        lnet.second() >= (hop.wasHeard() ? hop.lastHeard : lnet.bootTime()) + timeout && newRequest;
    boolean sparesQuiet = lnet.has(LnetFix.FORWARD_TO_QUIET_PEER);
    boolean bySilence = silent && (dead || !sparesQuiet);
    boolean byStatus = lnet.has(LnetFix.NOTIFY_SETS_STATUS, counted && dead != bySilence);
    lnet.count(LnetFix.FORWARD_TO_QUIET_PEER, counted && !byStatus && silent && !dead);
    lnet.count(
        LnetFix.ROUTE_IGNORES_HEALTH,
        counted && lnet.liveness().isAiling(hop) && (byStatus || (silent && sparesQuiet)));
    return byStatus ? dead : bySilence;
  }

  /** Only another node's ping shows that a net of a router works. */
  void notePing(LocalNi ni, Envelope envelope) {
    Header header = envelope.header();
    if (header.portal() == PingInfo.PORTAL
        && header.type() == Header.Type.GET
        && lnet.isRouter()
        && lnet.interfaceOf(envelope.source()) == null) {
      ni.lastPinged = lnet.second();
      if (lnet.liveness().setStatus(ni, true)) {
        lnet.discovery().pushToPeers(true);
        lnet.kernel().wakeAt(lnet.now());
      }
    }
  }

  /** It returns 0 or an error. */
  public int setRouting(boolean on) {
    Mode mode = lnet.routing();
    boolean delayed = lnet.has(LnetFix.GRACEFUL_ROUTING, on == (mode == Mode.DISABLED));
    if (on && mode == Mode.STOPPING) {
      return Errno.EBUSY.status();
    } else if (on && mode == Mode.DISABLED) {
      enter(delayed ? Mode.STARTING : Mode.ENABLED);
    } else if (!on && (mode == Mode.ENABLED || mode == Mode.STARTING)) {
      enter(delayed ? Mode.STOPPING : Mode.DISABLED);
    }
    return 0;
  }

  void enter(Mode mode) {
    Site site = lnet.site();
    site.routing = mode;
    site.routingChanged = lnet.second();
    if (site.pools.isEmpty()) {
      Stream.of(Pool.values()).forEach(pool -> site.pools.add(new Credits(0)));
    }
    if (mode == Mode.DISABLED) {
      freePools();
    }
    resizePools();
    lnet.note(new LnetFact.RoutingChanged(mode));
    lnet.kernel().wakeAt(lnet.now());
  }

  private void freePools() {
    for (Pool pool : Pool.values()) {
      Credits buffers = requireNonNull(pool(pool));
      for (Message waiting = buffers.evict(lnet.messages());
          waiting != null;
          waiting = buffers.evict(lnet.messages())) {
        dropWithFollowers(waiting);
      }
      buffers.empty();
      int usual = pool.size.defaultIn(lnet.plan().release());
      if (lnet.settings().get(pool.size) != usual && !lnet.has(LnetFix.KEEP_POOL_SIZES, true)) {
        lnet.change(lnet.settings().with(pool.size, usual));
      }
    }
  }

  void resizePools() {
    for (Pool pool : lnet.routing() == Mode.DISABLED ? new Pool[0] : Pool.values()) {
      int floor =
          lnet.has(Change.NO_POOL_FLOOR) ? 1 : pool.size.defaultIn(lnet.plan().release()) / 4;
      requireNonNull(pool(pool))
          .adjust(Math.max(floor, lnet.settings().get(pool.size)), lnet.messages())
          .forEach(this::receive);
    }
  }

  long nextTimer() {
    long next = modeEnds();
    if (lnet.isRouter()) {
      for (LocalNi ni : lnet.allInterfaces()) {
        next = Math.min(next, Math.max(goesDown(ni), lnet.nextTick()));
      }
    }
    return next;
  }

  /** A router that is stopping waits for its buffers, but not for ever. */
  private long modeEnds() {
    Site site = lnet.site();
    if (site.routing == Mode.ENABLED || site.routing == Mode.DISABLED) {
      return Time.NEVER;
    }
    long patience = lnet.settings().routerPatience();
    long earliest = site.routingChanged + patience + Time.SECOND;
    boolean busy =
        site.routing == Mode.STOPPING && site.pools.stream().anyMatch(pool -> pool.taken() > 0);
    return busy ? Math.min(earliest + 2 * patience, Math.max(earliest, lnet.nextTick())) : earliest;
  }

  long goesDown(LocalNi ni) {
    if (!ni.up || !ni.isActive() || !lnet.settings().isOn(Parameter.ALIVE_ROUTER_CHECK_INTERVAL)) {
      return Time.NEVER;
    }
    long pinged = lnet.bootTime();
    for (LocalNi other : lnet.allInterfaces()) {
      pinged =
          other.isOn(ni.nid().net()) && other.lastPinged != Time.NEVER
              ? Math.max(pinged, other.lastPinged)
              : pinged;
    }
    return ni.fatal ? 0 : pinged + lnet.settings().routerPatience();
  }

  void onAlarm() {
    boolean push = false;
    if (modeEnds() <= lnet.now()) {
      push = lnet.routing() == Mode.STARTING;
      enter(push ? Mode.ENABLED : Mode.DISABLED);
    }
    for (LocalNi ni : lnet.allInterfaces()) {
      push |= lnet.isRouter() && goesDown(ni) <= lnet.now() && lnet.liveness().setStatus(ni, false);
    }
    if (push) {
      lnet.discovery().pushToPeers(true);
    }
  }
}
