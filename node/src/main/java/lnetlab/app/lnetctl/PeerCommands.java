package lnetlab.app.lnetctl;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.lnet.Credits;
import lnetlab.lnet.Forwarding;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.Peer;
import lnetlab.lnet.PeerFlag;
import lnetlab.lnet.PeerNi;
import lnetlab.lnet.Policies;
import lnetlab.lnet.Tally;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/** Answers {@code lnetctl peer}. */
record PeerCommands(Lnet lnet) {
  Answer answer(Request.OfPeers request) {
    if (request instanceof Request.PeerShow show) {
      return show(show.nids(), show.verbosity());
    } else if (request instanceof Request.PeerAdd add) {
      return changed(
          lnet.control().addPeer(add.primary(), add.nids(), add.multiRail(), add.locked()), "add");
    } else if (request instanceof Request.PeerDel del) {
      return changed(lnet.control().deletePeer(del.primary(), del.nids(), del.force()), "del");
    } else if (request instanceof Request.PeerHealth set) {
      oneOrAll(set.nid()).forEach(ni -> lnet.control().setHealth(ni, set.health()));
      return Answer.SILENT;
    } else if (request instanceof Request.PeerState set) {
      oneOrAll(set.nid()).forEach(ni -> lnet.control().setStatus(ni, set.up()));
      return Answer.SILENT;
    } else if (request instanceof Request.PeerDebug) {
      return Answer.SILENT;
    }
    return Answer.listing(
        Layout.WIDE,
        "peer list",
        lnet.peers().all().stream().map(peer -> new Keys().put("nid", peer.primary())).toList());
  }

  /** Over Netlink, the tool says nothing of why a command about peers has failed. */
  private Answer changed(int status, String verb) {
    return status != 0 && lnet.has(Change.NETLINK_TOOLS)
        ? Answer.SILENT.exiting(Errno.EINVAL.status())
        : Answer.unless(status, verb, "peer", Errors.textOf(status));
  }

  private Stream<PeerNi> oneOrAll(@Nullable Nid nid) {
    return lnet.peers().all().stream()
        .flatMap(peer -> peer.nis().stream())
        .filter(ni -> nid == null || ni.nid().equals(nid));
  }

  Answer export(boolean backup) {
    return backup
        ? Answer.listing(
            Layout.WIDE,
            "peer",
            lnet.peers().all().stream()
                .map(peer -> describe(peer, 0, ni -> new Keys().put("nid", ni.nid())))
                .toList())
        : show(List.of(), lnet.has(Change.NETLINK_TOOLS) ? 3 : 2);
  }

  private Answer show(List<Nid> only, int verbosity) {
    if (!only.isEmpty() && only.stream().allMatch(nid -> lnet.peers().find(nid) == null)) {
      return changed(Errno.ENOENT.status(), "show");
    }
    return Answer.listing(
        Layout.WIDE,
        "peer",
        lnet.peers().all().stream()
            .filter(
                peer ->
                    only.isEmpty() || peer.nis().stream().map(PeerNi::nid).anyMatch(only::contains))
            .map(peer -> describe(peer, verbosity, ni -> describe(ni, verbosity)))
            .toList());
  }

  private static Keys describe(Peer peer, int verbosity, Function<PeerNi, Keys> describer) {
    Keys keys =
        new Keys()
            .put("primary nid", peer.primary())
            .put("Multi-Rail", peer.is(PeerFlag.MULTI_RAIL));
    if (verbosity >= 3) {
      keys.put("peer state", peer.state());
    }
    return keys.put("peer ni", peer.nis().stream().map(describer).toList());
  }

  private Keys describe(PeerNi ni, int verbosity) {
    Keys keys = new Keys().put("nid", ni.nid());
    if (verbosity >= 4) {
      keys.put("udsp info", policiesOf(ni));
    }
    keys.put("state", state(ni));
    if (verbosity >= 1) {
      putCredits(ni, keys);
    }
    if (verbosity >= 2) {
      Tally tally = ni.tally();
      Tallies.putByType(tally, keys);
      keys.put(
          "health stats",
          new Keys()
              .put("health value", ni.health().value())
              .put("dropped", tally.of(Health.REMOTE_DROPPED))
              .put("timeout", tally.of(Health.REMOTE_TIMEOUT))
              .put("error", tally.of(Health.REMOTE_ERROR))
              .put("network timeout", tally.of(Health.NETWORK_TIMEOUT))
              .put("ping_count", ni.health().pingCount())
              .put("next_ping", ni.health().nextPingSecond()));
    }
    return keys;
  }

  private Keys policiesOf(PeerNi ni) {
    Policies policies = lnet.policies();
    Keys keys =
        Tallies.priorities(
            policies.ofDestination(ni.nid(), true), policies.ofDestination(ni.nid(), false));
    putNids(
        "Preferred gateway NIDs",
        lnet.routes().all().stream()
            .map(route -> route.gateway().primary())
            .filter(gateway -> policies.prefersRouter(ni.nid(), gateway)),
        keys);
    return keys;
  }

  private static void putNids(String key, Stream<Nid> nids, Keys into) {
    List<Nid> all = nids.distinct().toList();
    Keys keys = new Keys();
    all.forEach(nid -> keys.put("NID-" + all.indexOf(nid), nid));
    if (!all.isEmpty()) {
      into.put(key, keys);
    }
  }

  String state(PeerNi ni) {
    return !isWatched(ni) ? "NA" : lnet.control().isAlive(ni) ? "up" : "down";
  }

  /** The tool gives a state only for a gateway, and for a router's neighbours. */
  private boolean isWatched(PeerNi ni) {
    return ni.peer().isGateway()
        || (lnet.routing() != Forwarding.Mode.DISABLED
            && lnet.isOn(ni.nid().net())
            && lnet.settingOn(ni.nid().net(), Parameter.PEER_TIMEOUT) > 0);
  }

  int buffers(PeerNi ni, ToIntFunction<Credits> count) {
    Credits buffers = ni.bufferCredits();
    Net net = ni.nid().net();
    return buffers != null
        ? count.applyAsInt(buffers)
        : lnet.isOn(net) ? lnet.forwarding().bufferCreditsOn(net) : 0;
  }

  /**
   * The table holds one, as do the list of remote peers, the recovery queue and each message with a
   * claim on a credit.
   */
  int references(PeerNi ni) {
    return (lnet.isOn(ni.nid().net()) ? 1 : 2)
        + (ni.health().isInRecovery() ? 1 : 0)
        + ni.credits().capacity()
        - ni.credits().free();
  }

  /** Over Netlink, credits are sent without their sign. */
  private long shown(int credits) {
    return lnet.has(Change.NETLINK_TOOLS) ? Integer.toUnsignedLong(credits) : credits;
  }

  private void putCredits(PeerNi ni, Keys keys) {
    Credits credits = ni.credits();
    keys.put("max_ni_tx_credits", credits.capacity())
        .put("available_tx_credits", shown(credits.free()))
        .put("min_tx_credits", shown(credits.least()))
        .put("tx_q_num_of_buf", ni.queuedBytes())
        .put("available_rtr_credits", shown(buffers(ni, Credits::free)))
        .put("min_rtr_credits", shown(buffers(ni, Credits::least)))
        .put("refcount", references(ni))
        .put("statistics", Tallies.totals(ni.tally()));
  }
}
