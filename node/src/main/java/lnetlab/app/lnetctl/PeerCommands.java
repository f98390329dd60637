package lnetlab.app.lnetctl;

import java.util.List;
import java.util.function.Function;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.lnet.Credits;
import lnetlab.lnet.Forwarding;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.Peer;
import lnetlab.lnet.PeerFlag;
import lnetlab.lnet.PeerNi;
import lnetlab.lnet.Tally;

/** Answers {@code lnetctl peer}. */
record PeerCommands(Lnet lnet) {
  Answer answer(Request.OfPeers request) {
    if (request instanceof Request.PeerShow show) {
      return show(show.nids(), show.verbosity());
    } else if (request instanceof Request.PeerAdd add) {
      return Answer.unless(
          lnet.control().addPeer(add.primary(), add.nids(), add.multiRail(), add.locked()),
          "add",
          "peer",
          add.nids().isEmpty() ? "failed to add primary peer" : "failed to add peer");
    } else if (request instanceof Request.PeerDel del) {
      return Answer.unless(
          lnet.control().deletePeer(del.primary(), del.nids(), del.force()),
          "del",
          "peer",
          del.nids().isEmpty() ? "failed to del primary peer" : "failed to del peer");
    } else if (request instanceof Request.PeerHealth set) {
      lnet.peers().all().stream()
          .flatMap(peer -> peer.nis().stream())
          .filter(ni -> set.nid() == null || ni.nid().equals(set.nid()))
          .forEach(ni -> lnet.control().setHealth(ni, set.health()));
      return Answer.SILENT;
    }
    return Answer.listing(
        Layout.WIDE,
        "peer list",
        lnet.peers().all().stream().map(peer -> new Keys().put("nid", peer.primary())).toList());
  }

  Answer export(boolean backup) {
    return backup
        ? Answer.listing(
            Layout.WIDE,
            "peer",
            lnet.peers().all().stream()
                .map(peer -> describe(peer, 0, ni -> new Keys().put("nid", ni.nid())))
                .toList())
        : show(List.of(), 3);
  }

  private Answer show(List<Nid> only, int verbosity) {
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
      keys.put(
          "udsp info",
          Tallies.priorities(
              lnet.policies().ofDestination(ni.nid(), true),
              lnet.policies().ofDestination(ni.nid(), false)));
    }
    keys.put("state", !isWatched(ni) ? "NA" : ni.isUp() ? "up" : "down");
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

  /** The tool gives a state only for a gateway, and for a router's neighbours. */
  private boolean isWatched(PeerNi ni) {
    return ni.peer().isGateway()
        || (lnet.routing() != Forwarding.Mode.DISABLED
            && lnet.isOn(ni.nid().net())
            && lnet.settings().isOn(Parameter.PEER_TIMEOUT));
  }

  private void putCredits(PeerNi ni, Keys keys) {
    Credits credits = ni.credits();
    Credits buffers = ni.bufferCredits();
    int unused = lnet.isOn(ni.nid().net()) ? lnet.forwarding().bufferCreditsOn(ni.nid().net()) : 0;
    // The table holds one reference, and so do the recovery queue and each message with a claim on
    // a credit.
    int references = 1 + (ni.health().isInRecovery() ? 1 : 0) + credits.capacity() - credits.free();
    keys.put("max_ni_tx_credits", credits.capacity())
        .put("available_tx_credits", credits.free())
        .put("min_tx_credits", credits.least())
        .put("tx_q_num_of_buf", ni.queuedBytes())
        .put("available_rtr_credits", buffers == null ? unused : buffers.free())
        .put("min_rtr_credits", buffers == null ? unused : buffers.least())
        .put("refcount", references)
        .put("statistics", Tallies.totals(ni.tally()));
  }
}
