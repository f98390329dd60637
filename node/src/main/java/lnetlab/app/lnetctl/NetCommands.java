package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LocalNi;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.Tally;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/** Answers {@code lnetctl net} and {@code lctl list_nids}. */
record NetCommands(Lnet lnet) {
  static final Nid LOOPBACK = Nid.parse("0@lo");

  Answer answer(Request.OfNets request) {
    if (request instanceof Request.NetShow show) {
      return show(show.net(), show.verbosity());
    } else if (request instanceof Request.NetAdd add) {
      return add(add);
    } else if (request instanceof Request.NetConns set) {
      ownOrAll(set.nid()).forEach(ni -> lnet.control().setConnsPerPeer(ni, set.count()));
      return Answer.SILENT;
    } else if (request instanceof Request.NetDel del) {
      return delete(del.which());
    } else if (request instanceof Request.NetHealth set) {
      return setHealth(set);
    } else if (request instanceof Request.NetTimeout set) {
      return Answer.unless(
          lnet.control().setLndTimeout(set.net(), set.seconds()),
          "set",
          "net",
          "LNet net doesn't exist");
    }
    Stream<Nid> loopback =
        ((Request.ListNids) request).all() ? Stream.of(LOOPBACK) : Stream.empty();
    return Answer.plain(
        Stream.concat(loopback, lnet.interfaces().stream().map(LocalNi::nid))
            .map(Nid::toString)
            .toList());
  }

  private List<LocalNi> named(Request.Interfaces which) {
    return lnet.allInterfaces().stream()
        .filter(ni -> which.net() == null || ni.nid().net().equals(which.net()))
        .filter(ni -> which.nid() == null || ni.nid().equals(which.nid()))
        .filter(
            ni -> which.devices().isEmpty() || which.devices().contains(Devices.nameOf(ni, lnet)))
        .toList();
  }

  private Answer add(Request.NetAdd add) {
    Request.Interfaces which = add.which();
    if (which.nid() == null && which.devices().isEmpty()) {
      return Answer.refused("add", "net", Errno.EINVAL.status(), "interface / NID is missing");
    }
    List<LocalNi> named = named(which);
    int status = named.size() < Math.max(1, which.devices().size()) ? Errno.ENETDOWN.status() : 0;
    for (LocalNi ni : named) {
      status =
          status == 0 ? lnet.control().addInterface(ni, add.tunables(), add.options()) : status;
    }
    return Answer.unless(status, "add", "net", "cannot add LNet NI");
  }

  private Answer delete(Request.Interfaces which) {
    List<LocalNi> named = named(which).stream().filter(LocalNi::isActive).toList();
    if (LOOPBACK.net().equals(which.net())) {
      return Answer.refused("del", "net", Errno.ENODEV.status(), "setting @lo not allowed");
    } else if (named.size() < Math.max(1, which.devices().size())) {
      boolean whole = which.nid() == null && which.devices().isEmpty();
      return Answer.refused(
          "del",
          "net",
          (whole ? Errno.EINVAL : Errno.ENOENT).status(),
          whole ? "cannot del network" : "cannot del LNet NI");
    }
    named.forEach(lnet.control()::removeInterface);
    return Answer.SILENT;
  }

  /** As with the real tool, a NID that is not ours changes nothing and is no error. */
  private Answer setHealth(Request.NetHealth set) {
    ownOrAll(set.nid()).forEach(ni -> lnet.control().setHealth(ni, set.health()));
    return Answer.SILENT;
  }

  private Stream<LocalNi> ownOrAll(@Nullable Nid nid) {
    return lnet.interfaces().stream().filter(ni -> nid == null || ni.nid().equals(nid));
  }

  Answer export(boolean backup) {
    return backup ? Answer.listing(Layout.WIDE, "net", nets(null, this::backup)) : show(null, 2);
  }

  private Answer show(@Nullable Net only, int verbosity) {
    List<Keys> nets = new ArrayList<>();
    if (only == null || only.equals(LOOPBACK.net())) {
      nets.add(net(LOOPBACK.net(), List.of(loopback(verbosity))));
    }
    nets.addAll(nets(only, ni -> describe(ni, verbosity)));
    if (only != null && nets.isEmpty() && lnet.has(Change.NETLINK_TOOLS)) {
      // The kernel's code comes out as one of the Netlink library's.
      return Net.TYPES.contains(only.type())
          ? Answer.refused("show", "net", -3, "Network is down")
          : Answer.refused("show", "net", Errno.ENOENT.status(), "Object not found");
    }
    return Answer.listing(Layout.WIDE, "net", nets);
  }

  private List<Keys> nets(@Nullable Net only, Function<LocalNi, Keys> describer) {
    return lnet.interfaces().stream()
        .map(ni -> ni.nid().net())
        .distinct()
        .filter(net -> only == null || net.equals(only))
        .map(
            net ->
                net(
                    net,
                    lnet.interfaces().stream()
                        .filter(ni -> ni.nid().net().equals(net))
                        .map(describer)
                        .toList()))
        .toList();
  }

  private static Keys net(Net net, List<Keys> interfaces) {
    return new Keys().put("net type", net.toString()).put("local NI(s)", interfaces);
  }

  private Keys loopback(int verbosity) {
    Keys keys = new Keys().put("nid", LOOPBACK).put("status", "up");
    if (verbosity > 0) {
      Tally none = new Tally(Tally.empty());
      putCounts(
          LOOPBACK,
          none,
          health(false, 0, none).put("ping_count", 0).put("next_ping", 0),
          verbosity,
          keys);
      keys.put("tunables", tunables(0, 0, Tunables.UNSET));
      if (!lnet.has(Change.NETLINK_TOOLS)) {
        keys.put("lnd tunables", new Yaml.Nothing());
      }
      keys.put("dev cpt", 0).quoted("CPT", "[0]");
    }
    return keys;
  }

  private Keys describe(LocalNi ni, int verbosity) {
    Keys keys =
        new Keys()
            .put("nid", ni.nid())
            .put("status", ni.isUp() ? "up" : "down")
            .put("interfaces", device(ni));
    if (verbosity > 0) {
      Keys health =
          health(ni.isFatal(), ni.health().value(), ni.tally())
              .put("ping_count", ni.health().pingCount())
              .put("next_ping", ni.health().nextPingSecond());
      putCounts(ni.nid(), ni.tally(), health, verbosity, keys);
      keys.put("tunables", tunables(ni))
          .put("lnd tunables", Devices.tunablesOf(ni, false, lnet))
          .put("dev cpt", -1)
          .quoted("CPT", "[0]");
    }
    return keys;
  }

  private Keys backup(LocalNi ni) {
    return new Keys()
        .put("interfaces", device(ni))
        .put("tunables", tunables(ni))
        .put("lnd tunables", Devices.tunablesOf(ni, true, lnet))
        .quoted("CPT", "[0]");
  }

  private Keys device(LocalNi ni) {
    return new Keys().put("0", Devices.nameOf(ni, lnet));
  }

  private void putCounts(Nid nid, Tally tally, Keys health, int verbosity, Keys keys) {
    keys.put("statistics", Tallies.totals(tally));
    if (verbosity >= 4) {
      keys.put(
          "udsp info",
          Tallies.priorities(
              lnet.policies().ofSource(nid, true), lnet.policies().ofSource(nid, false)));
    }
    if (verbosity >= 2) {
      Tallies.putByType(tally, keys);
      keys.put("health stats", health);
    }
  }

  private static Keys health(boolean fatal, int value, Tally tally) {
    return new Keys()
        .put("fatal_error", fatal ? 1 : 0)
        .put("health value", value)
        .put("interrupts", tally.of(Health.LOCAL_INTERRUPT))
        .put("dropped", tally.of(Health.LOCAL_DROPPED))
        .put("aborted", tally.of(Health.LOCAL_ABORTED))
        .put("no route", tally.of(Health.LOCAL_NO_ROUTE))
        .put("timeouts", tally.of(Health.LOCAL_TIMEOUT))
        .put("error", tally.of(Health.LOCAL_ERROR));
  }

  private Keys tunables(LocalNi ni) {
    return tunables(
        lnet.settingOn(ni.nid().net(), Parameter.PEER_TIMEOUT),
        lnet.settingOn(ni.nid().net(), Parameter.PEER_BUFFER_CREDITS),
        ni.tunables());
  }

  private static Keys tunables(int peerTimeout, int peerBufferCredits, Tunables driver) {
    return new Keys()
        .put("peer_timeout", peerTimeout)
        .put("peer_credits", driver.peerCredits())
        .put("peer_buffer_credits", peerBufferCredits)
        .put("credits", driver.credits());
  }
}
