package lnetlab.lnet;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.FailLoc;
import lnetlab.lnd.Header;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.Tunables;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/**
 * What an administrator can ask of LNet. A method that returns a number gives 0 or a negated errno.
 */
public record Control(Lnet lnet) {
  /**
   * Pings without discovery. The buffer must hold {@link PingInfo#MOST_BYTES}. Its owner is given
   * content whose detail is a {@link PingInfo}, and then hears that the ping has ended.
   *
   * @param patience when to give up, or {@link Time#NEVER} to wait until the response expires
   */
  public void ping(Nid target, @Nullable Nid source, long patience, Buffer buffer) {
    lnet.begin(Header.Type.GET, PingInfo.at(target, source), buffer, true, patience);
  }

  /** The owner of {@code caller} hears when it has ended, and can then look at the peer. */
  public void discover(Nid target, boolean force, Buffer caller) {
    Peer peer = lnet.peers().obtain(target).peer;
    peer.round().callers.add(caller);
    lnet.discovery().force(peer, force);
  }

  public int set(Parameter parameter, int value) {
    Settings settings = lnet.settings();
    boolean allowed =
        switch (parameter) {
          case LNET_TRANSACTION_TIMEOUT -> value > settings.get(Parameter.LNET_RETRY_COUNT);
          case LNET_RETRY_COUNT ->
              value <= settings.get(Parameter.LNET_TRANSACTION_TIMEOUT)
                  && (value == 0 || settings.isOn(Parameter.LNET_HEALTH_SENSITIVITY));
          default -> true;
        };
    if (!allowed || value < parameter.least() || value > parameter.most()) {
      return Errno.EINVAL.status();
    }
    if (parameter == Parameter.LNET_PEER_DISCOVERY_DISABLED && value > 0) {
      lnet.discovery().pushToPeers(true);
    }
    new Monitor(lnet).firstScanFrom(lnet.now());
    lnet.change(settings.with(parameter, value));
    lnet.allInterfaces().stream()
        .filter(ni -> ni.derivesTimeout)
        .forEach(ni -> tune(ni, lnet.settings().derivedLndTimeout()));
    lnet.forwarding().resizePools();
    List.copyOf(lnet.site().gateways).forEach(lnet.routes()::review);
    lnet.kernel().wakeAt(lnet.now());
    return 0;
  }

  /** Sets the driver's timeout on a net. With 0, it follows LNet's parameters. */
  public int setLndTimeout(Net net, int seconds) {
    for (LocalNi ni : lnet.allInterfaces()) {
      if (ni.isOn(net)) {
        ni.derivesTimeout = seconds == 0;
        tune(ni, seconds == 0 ? lnet.settings().derivedLndTimeout() : seconds);
      }
    }
    return lnet.isOn(net) ? 0 : Errno.ENOENT.status();
  }

  private void tune(LocalNi ni, int seconds) {
    if (ni.tunables.timeoutSeconds() != seconds) {
      Tunables tuned = ni.tunables.withTimeout(seconds);
      ni.tunables = tuned;
      lnet.drivers().tell(ni.index(), lnd -> lnd.tune(tuned));
    }
  }

  public boolean isConfigured() {
    return !lnet.hasSiteState() || !lnet.site().stopped;
  }

  /** Starts LNet if it is stopped: with nothing, or with {@code all} as it booted. */
  public void configure(boolean all) {
    if (!isConfigured()) {
      lnet.site().stopped = false;
      if (all) {
        lnet.allInterfaces().forEach(ni -> addInterface(ni, Tunables.UNSET, NetOptions.NONE));
        lnet.applyConfiguration();
      }
    }
  }

  /** Stops LNet, which keeps only its modules' parameters. */
  public void unconfigure() {
    if (lnet.routing() != Forwarding.Mode.DISABLED) {
      Settings kept = lnet.settings();
      lnet.forwarding().enter(Forwarding.Mode.DISABLED);
      lnet.change(kept);
    }
    deleteRules(any -> true);
    deletePolicy(-1);
    List.copyOf(lnet.routes().all()).forEach(lnet.routes()::remove);
    lnet.peers().all().forEach(lnet.peers()::delete);
    lnet.allInterfaces().forEach(this::removeInterface);
    resetStatistics();
    lnet.site().stopped = true;
  }

  public void setConnsPerPeer(LocalNi ni, int count) {
    ni.options = ni.options.withConnsPerPeer(count);
  }

  /** Hands over the neighbours that an interface is connected to, within this step. */
  public void askConnections(LocalNi ni, Consumer<List<Nid>> answer) {
    lnet.drivers().tell(ni.index(), lnd -> answer.accept(lnd.connections()));
  }

  /**
   * Adds one of {@link Lnet#allInterfaces} that was removed. A net keeps the settings of its first.
   */
  public int addInterface(LocalNi ni, Tunables asked, NetOptions options) {
    Net net = ni.nid().net();
    if (ni.isActive() || lnet.routes().leadsTo(net)) {
      return Errno.EEXIST.status();
    }
    LocalNi first =
        lnet.allInterfaces().stream().filter(each -> each.isOn(net)).findFirst().orElse(null);
    Tunables tuned =
        first != null
            ? first.tunables
            : ni.driver()
                .clamped(
                    asked
                        .withTimeout(ni.tunables.timeoutSeconds())
                        .orElse(lnet.plan().interfaces().get(ni.index()).tunables()));
    ni.options = first != null ? first.options : options;
    ni.tunables = tuned;
    ni.credits().resize(tuned.credits());
    Arrays.fill(ni.tally().counts(), 0);
    lnet.drivers().tell(ni.index(), lnd -> lnd.tune(tuned));
    ni.place = 1 + lnet.allInterfaces().stream().mapToInt(each -> each.place).max().orElse(0);
    ni.up = !ni.fatal;
    ni.lastPinged = lnet.second();
    ni.health().set(HealthValue.FULL);
    lnet.peerTable().values().stream()
        .filter(each -> each.isOn(net) && each.credits().capacity() == 0)
        .forEach(each -> each.credits().resize(ni.tunables.peerCredits()));
    lnet.drivers().tell(ni.index(), Lnd::start);
    lnet.note(new LnetFact.InterfaceChanged(ni.nid(), true));
    lnet.discovery().announce();
    lnet.kernel().wakeAt(lnet.now());
    return 0;
  }

  public int removeInterface(LocalNi ni) {
    if (!ni.isActive()) {
      return Errno.ENOENT.status();
    }
    Net net = ni.nid().net();
    ni.place = -1;
    ni.health().pingAt(Time.NEVER);
    lnet.drivers().tell(ni.index(), Lnd::shutDown);
    lnet.note(new LnetFact.InterfaceChanged(ni.nid(), false));
    if (!lnet.isOn(net)) {
      Routes routes = lnet.routes();
      routes.all().stream()
          .filter(route -> route.plan().gateway().net().equals(net))
          .toList()
          .forEach(routes::remove);
      lnet.peers().onNetDeleted(net);
    }
    lnet.discovery().announce();
    return 0;
  }

  /** An interface that is not yet in recovery is pinged at once. */
  public void setHealth(LocalNi ni, int value) {
    boolean recovering = ni.health().isInRecovery();
    lnet.recovery().set(ni, value);
    if (!recovering && ni.health().isInRecovery()) {
      ni.health().pingAt(lnet.now());
      lnet.kernel().wakeAt(lnet.now());
    }
  }

  public void setHealth(PeerNi ni, int value) {
    lnet.recovery().set(ni, value);
  }

  public void setSensitivity(Nid gateway, int sensitivity) {
    lnet.peers().obtain(gateway).peer.sensitivity = sensitivity;
  }

  /** Whether the tools show it as up. */
  public boolean isAlive(PeerNi ni) {
    return lnet.liveness().isAlive(ni);
  }

  public void setStatus(PeerNi ni, boolean up) {
    lnet.liveness().setStatus(ni, up);
    lnet.routes().review(ni.peer);
  }

  /**
   * Configures a peer by hand, or gives more NIDs to one that is. Discovery then leaves its NIDs
   * alone.
   */
  public int addPeer(Nid primary, List<Nid> others, boolean multiRail, boolean lock) {
    PeerNi known = lnet.peers().find(primary);
    boolean isNew = known == null || !known.peer.is(PeerFlag.CONFIGURED);
    if (known != null
        && (known.peer.is(PeerFlag.CONFIGURED) || known.peer.is(PeerFlag.LOCK_PRIMARY))) {
      if (!known.peer.primary.equals(primary) || !known.peer.is(PeerFlag.CONFIGURED)) {
        return Errno.EEXIST.status();
      } else if (known.peer.is(PeerFlag.MULTI_RAIL) != multiRail) {
        return Errno.EPERM.status();
      }
    } else if (known != null) {
      lnet.peers().delete(known.peer);
    }
    Peer peer = lnet.peers().obtain(primary).peer;
    peer.set(PeerFlag.CONFIGURED, true);
    peer.set(PeerFlag.MULTI_RAIL, multiRail);
    peer.set(PeerFlag.LOCK_PRIMARY, lock || peer.is(PeerFlag.LOCK_PRIMARY));
    int status = 0;
    for (Nid nid : others) {
      boolean clashes =
          !multiRail
              && peer.nis.stream().anyMatch(ni -> ni.isOn(nid.net()) && !ni.nid().equals(nid));
      int added = clashes ? Errno.EPERM.status() : lnet.peers().addNid(peer, nid, true);
      status = status == 0 ? added : status;
    }
    if (status != 0 && isNew) {
      lnet.peers().delete(peer);
    }
    return status;
  }

  /**
   * Deletes some NIDs of a peer or, with none, the peer. Without force, a locked one keeps its
   * primary NID.
   */
  public int deletePeer(Nid primary, List<Nid> nids, boolean force) {
    PeerNi known = lnet.peers().find(primary);
    if (known == null || !known.peer.primary.equals(primary)) {
      return (known == null ? Errno.ENOENT : Errno.ENODEV).status();
    }
    Peer peer = known.peer;
    boolean whole = nids.isEmpty() || nids.contains(primary);
    List<PeerNi> named =
        peer.nis.stream()
            .filter(ni -> whole ? !ni.equals(known) : nids.contains(ni.nid()))
            .toList();
    if (peer.isGateway()) {
      return Errno.EBUSY.status();
    } else if (whole && (force || !peer.is(PeerFlag.LOCK_PRIMARY))) {
      lnet.peers().delete(peer);
      return 0;
    }
    named.forEach(lnet.peers()::removeNid);
    peer.set(PeerFlag.FORCE_PING, whole || peer.is(PeerFlag.FORCE_PING));
    return whole || named.size() == nids.size() ? 0 : Errno.ENOENT.status();
  }

  /**
   * Lustre names a server by one NID, which then stays the primary. It returns the NID to send to.
   */
  public Nid lockPrimary(Nid nid) {
    if (!lnet.features().discovery()) {
      return nid;
    }
    Peer peer = lnet.peers().obtain(nid).peer;
    if (lnet.has(Change.LOCKED_PRIMARY_NID) && lnet.settings().isOn(Parameter.LOCK_PRIM_NID)) {
      peer.set(PeerFlag.LOCK_PRIMARY, true);
    }
    // A peer that was discovered earlier may have a primary NID to which nothing leads.
    return lnet.isOn(peer.primary.net()) || lnet.routes().leadsTo(peer.primary.net())
        ? peer.primary
        : nid;
  }

  /** Stops waiting for the responses to these buffers. Each ends once no driver is using it. */
  public void withdraw(Predicate<Buffer> which) {
    new Requests(lnet).withdraw(which);
  }

  public void addPolicy(Udsp policy, int position) {
    lnet.site().policies = lnet.policies().with(policy, position);
  }

  public void deletePolicy(int position) {
    lnet.site().policies = lnet.policies().without(position);
  }

  public int addRule(FaultRule.Spec spec) {
    if ((spec.rate() > 0) == (spec.interval() > 0)) {
      return Errno.EINVAL.status();
    }
    FaultRule rule = new FaultRule(spec);
    rule.reset(lnet.now(), lnet::drawBelow);
    lnet.site().rules.add(0, rule);
    return 0;
  }

  /** It returns how many there were. The messages that they delay go on at once. */
  public int deleteRules(Predicate<FaultRule.Spec> which) {
    List<FaultRule> deleted = rules().stream().filter(rule -> which.test(rule.spec())).toList();
    lnet.site().rules.removeAll(deleted);
    deleted.forEach(rule -> new FaultRules(lnet).release(rule, Time.NEVER));
    return deleted.size();
  }

  public void resetRules(Predicate<FaultRule.Spec> which) {
    rules().stream()
        .filter(rule -> which.test(rule.spec()))
        .forEach(rule -> rule.reset(lnet.now(), lnet::drawBelow));
  }

  /** Writes {@code fail_loc}, {@code fail_val} or both. */
  public void setFailLoc(@Nullable Integer word, @Nullable Integer value) {
    FailLoc old = lnet.kernel().failLoc();
    lnet.allInterfaces().forEach(ni -> lnet.drivers().tell(ni.index(), Lnd::disturb));
    lnet.kernel()
        .setFailLoc(
            old.set(
                word == null ? old.fault() : FailLoc.NO_FAULT,
                word == null ? old.word() : word,
                value == null ? old.value() : value));
  }

  /** The newest first. */
  public List<FaultRule> rules() {
    return lnet.hasRules() ? List.copyOf(lnet.site().rules) : List.of();
  }

  public List<PeerNi> peersInRecovery() {
    return lnet.hasSiteState() ? List.copyOf(lnet.site().peersInRecovery) : List.of();
  }

  public void resetStatistics() {
    Arrays.fill(lnet.statistics().counts(), 0);
  }

  /** The messages that LNet holds now. */
  public int messagesAllocated() {
    return lnet.messages().size();
  }

  /** The responses that it tracks now. */
  public int responsesTracked() {
    return new Requests(lnet).tracked();
  }
}
