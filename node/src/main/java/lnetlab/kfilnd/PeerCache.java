package lnetlab.kfilnd;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Cache;
import lnetlab.core.state.Draw;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.kernel.Slots;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Ports;
import org.jspecify.annotations.Nullable;

/** An interface's peer entries: one current entry for each NID, and deleted ones still in use. */
final class PeerCache implements State {
  private static final long SESSION_KEY_DRAW = 14;
  private static final int MOST_SCANNED = 4;

  private final Ports ports;
  private Setup setup;
  private final Slots<PeerEntry> entries = new Slots<>();

  @NotHashed("it follows from the transactions")
  private int[] references = new int[1];

  @Cache private @Nullable Map<Nid, Integer> current;
  private int lastSessionKey;

  PeerCache(Setup setup, Ports ports) {
    this.ports = ports;
    this.setup = setup;
    resetKeys();
  }

  /** The cache and its keys belong to the interface, so one that is added again starts afresh. */
  void restart() {
    for (PeerEntry peer : all()) {
      if (peer.deletion() != PeerEntry.Deletion.REMOVED) {
        remove(peer);
      }
      if (references[peer.number()] == 0) {
        entries.remove(peer.number());
      }
    }
    setup.count(KfilndFix.RANDOM_SESSION_KEY, true, ports);
    resetKeys();
  }

  void tune(Setup changed) {
    setup = changed;
    all().forEach(peer -> update(peer.under(changed)));
  }

  private void resetKeys() {
    lastSessionKey = 0;
    InterfacePlan plan = setup.plan();
    if (setup.has(KfilndFix.RANDOM_SESSION_KEY)) {
      lastSessionKey =
          (int)
              Draw.below(
                  1 << plan.tunables().sessionKeyBits(),
                  Draw.bits(plan.seed(), SESSION_KEY_DRAW, plan.id().bits(), plan.boot()));
    }
  }

  PeerEntry get(int number) {
    return entries.get(number);
  }

  List<PeerEntry> all() {
    return entries.toList();
  }

  /** Takes a reference on the entry for a NID, which is made on first use. */
  PeerEntry acquire(Nid nid) {
    PeerEntry found = find(nid);
    PeerEntry peer = found == null ? create(nid) : found;
    references[peer.number()]++;
    return peer;
  }

  /** A small cache needs no table, which each copy of it would have to make again. */
  private @Nullable PeerEntry find(Nid nid) {
    if (entries.limit() > MOST_SCANNED) {
      return lookUp(nid);
    }
    for (int number = 0; number < entries.limit(); number++) {
      PeerEntry peer = entries.find(number);
      if (peer != null && peer.deletion() != PeerEntry.Deletion.REMOVED && peer.nid().equals(nid)) {
        return peer;
      }
    }
    return null;
  }

  private @Nullable PeerEntry lookUp(Nid nid) {
    if (current == null) {
      current =
          all().stream()
              .filter(peer -> peer.deletion() != PeerEntry.Deletion.REMOVED)
              .collect(Collectors.toMap(PeerEntry::nid, PeerEntry::number));
    }
    Integer number = current.get(nid);
    return number == null ? null : entries.get(number);
  }

  private PeerEntry create(Nid nid) {
    // Where the count starts matters only if an earlier one has run.
    setup.count(KfilndFix.RANDOM_SESSION_KEY, setup.plan().boot() > 0, ports);
    lastSessionKey = setup.sessionKeyAfter(lastSessionKey);
    PeerEntry peer =
        new PeerEntry(
            setup,
            entries.nextNumber(),
            nid,
            setup.plan().directory().find(nid),
            lastSessionKey,
            PeerState.NEW,
            PeerEntry.Deletion.NONE,
            PeerEntry.Hello.NONE,
            ports.seconds());
    update(peer);
    if (current != null) {
      current.put(nid, peer.number());
    }
    references =
        references.length < entries.limit()
            ? Arrays.copyOf(references, entries.limit())
            : references;
    ports.note(
        new KfilndFact.PeerChanged(setup.ni(), peer.remote(), peer.sessionKey(), PeerState.NEW));
    return peer;
  }

  void update(PeerEntry peer) {
    entries.put(peer.number(), peer);
  }

  /** Takes one more reference, for a hello that is now in flight. */
  PeerEntry beginHello(PeerEntry peer, long second) {
    references[peer.number()]++;
    update(peer.helloBegun(second));
    return get(peer.number());
  }

  void takeHello(PeerEntry before, WireMessage hello) {
    PeerEntry peer = before.told(hello);
    update(peer);
    ports.note(
        new KfilndFact.HelloTaken(
            setup.ni(),
            peer.remote(),
            peer.sessionKey(),
            peer.hello().sessionKey(),
            peer.hello().version(),
            peer.hello().endpoint()));
    if (hello.type() == MessageType.HELLO_RSP) {
      ports.lnet().report(peer.nid(), true, ports.seconds());
    }
    if (hello.type() == MessageType.HELLO_RSP
        || !setup.has(KfilndFix.WAIT_HELLO_RESPONSE, peer.state() != PeerState.UPTODATE, ports)) {
      change(peer, PeerState.UPTODATE);
    } else if (peer.state() == PeerState.NEW) {
      change(peer, PeerState.WAIT_RSP);
    }
  }

  private void change(PeerEntry peer, PeerState state) {
    if (peer.state() != state) {
      update(peer.in(state));
      ports.note(new KfilndFact.PeerChanged(setup.ni(), peer.remote(), peer.sessionKey(), state));
    }
  }

  /** Counts a failed transaction against its peer. */
  void blame(PeerEntry peer, int status, boolean purge) {
    PeerState next = peer.afterFailure(status, ports.seconds());
    boolean matters = !purge && peer.outlasts(status, ports.seconds());
    if (setup.has(KfilndFix.KEEP_STALE_PEERS, matters, ports) && next != null) {
      change(peer, next);
    } else {
      delete(peer);
    }
    if (purge) {
      delete(get(peer.number()));
    }
  }

  void delete(PeerEntry peer) {
    if (peer.isDeleted()) {
      return;
    }
    ports.lnet().report(peer.nid(), false, peer.heardSecond());
    if (setup.has(KfilndFix.ATOMIC_PEER_DELETE, true, ports)) {
      remove(peer);
    } else {
      update(peer.deleted(PeerEntry.Deletion.MARKED));
      ports.note(new KfilndFact.PeerDeleted(setup.ni(), peer.remote(), peer.sessionKey(), false));
    }
  }

  /** Whether this thread is the one that must {@link #remove} a marked entry. */
  boolean claim(PeerEntry peer) {
    if (peer.deletion() != PeerEntry.Deletion.MARKED) {
      return false;
    }
    update(peer.deleted(PeerEntry.Deletion.CLAIMED));
    return true;
  }

  void remove(PeerEntry peer) {
    update(peer.deleted(PeerEntry.Deletion.REMOVED));
    if (current != null) {
      current.remove(peer.nid());
    }
    ports.note(new KfilndFact.PeerDeleted(setup.ni(), peer.remote(), peer.sessionKey(), true));
  }

  void release(int number) {
    if (--references[number] == 0 && get(number).deletion() == PeerEntry.Deletion.REMOVED) {
      entries.remove(number);
    }
  }
}
