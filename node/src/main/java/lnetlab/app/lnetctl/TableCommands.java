package lnetlab.app.lnetctl;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.Kernel;
import lnetlab.lnet.Credits;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LocalNi;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.Route;

/** Answers the commands of {@code lctl} that print tables. */
record TableCommands(Lnet lnet, Kernel kernel) {
  private static final String PEERS = "%-24s %4s %5s %5s %5s %5s %5s %5s %5s %s";
  private static final String NIS = "%-24s %6s %5s %4s %4s %4s %5s %5s %5s";
  private static final String ROUTES = "%-8s %4s %8s %7s %s";

  /** The kernel's multiplier for hashes of 32 bits, and the bits that number a bucket of peers. */
  private static final int GOLDEN_RATIO = 0x61C88647;

  private static final int BUCKET_BITS = 9;

  Answer answer(Request.OfTables request) {
    if (request instanceof Request.GetParam get) {
      return Answer.plain(
          get.names().stream().flatMap(name -> parameter(name, get.named())).toList());
    } else if (request instanceof Request.WhichNid which) {
      return nearest(which.nids());
    }
    return Answer.plain(
        lnet.routes().all().stream()
            .map(
                route ->
                    "net %18s hops %d gw %32s %s pri %d"
                        .formatted(
                            route.plan().net(),
                            route.plan().hops(),
                            route.plan().gateway(),
                            state(route),
                            route.plan().priority()))
            .toList());
  }

  private String state(Route route) {
    return lnet.routes().isAlive(route) ? "up" : "down";
  }

  private Stream<String> parameter(String name, boolean named) {
    String start = named ? name + "=" : "";
    FailLoc failLoc = kernel.failLoc();
    if (name.startsWith("fail_")) {
      return Stream.of(
          start
              + Integer.toUnsignedString(
                  name.equals("fail_loc") ? failLoc.word() : failLoc.value()));
    }
    return Stream.concat(
        named ? Stream.of(start) : Stream.empty(),
        name.equals("peers") ? peers() : name.equals("nis") ? interfaces() : routes());
  }

  private Stream<String> peers() {
    PeerCommands shown = new PeerCommands(lnet);
    return Stream.concat(
        Stream.of(
            PEERS.formatted(
                "nid", "refs", "state", "last", "max", "rtr", "min", "tx", "min", "queue")),
        lnet.peers().all().stream()
            .flatMap(peer -> peer.nis().stream())
            .sorted(Comparator.comparingInt(ni -> bucketOf(ni.nid())))
            .map(
                ni ->
                    PEERS.formatted(
                        ni.nid(),
                        shown.references(ni),
                        shown.state(ni),
                        -1,
                        ni.credits().capacity(),
                        shown.buffers(ni, Credits::free),
                        shown.buffers(ni, Credits::least),
                        ni.credits().free(),
                        ni.credits().least(),
                        ni.queuedBytes())));
  }

  /**
   * The table comes in the order of its hash, over the four words of an address as a little-endian
   * host reads them.
   */
  private static int bucketOf(Nid nid) {
    int hash = Integer.reverseBytes((int) nid.address());
    for (int word = 0; word < 4; word++) {
      hash *= GOLDEN_RATIO;
    }
    int net = Devices.typeNumber(nid.net()) << 16 | nid.net().number();
    return ((net ^ hash) * GOLDEN_RATIO) >>> (Integer.SIZE - BUCKET_BITS);
  }

  private Stream<String> interfaces() {
    return Stream.concat(
        Stream.of(
            NIS.formatted("nid", "status", "alive", "refs", "peer", "rtr", "max", "tx", "min"),
            NIS.formatted(NetCommands.LOOPBACK, "up", 0, 2, 0, 0, 0, 0, 0)),
        lnet.interfaces().stream()
            .map(
                ni ->
                    NIS.formatted(
                        ni.nid(),
                        ni.isUp() ? "up" : "down",
                        -1,
                        1 + ni.credits().capacity() - ni.credits().free(),
                        ni.tunables().peerCredits(),
                        lnet.settingOn(ni.nid().net(), Parameter.PEER_BUFFER_CREDITS),
                        ni.credits().capacity(),
                        ni.credits().free(),
                        ni.credits().least())));
  }

  private Stream<String> routes() {
    return Stream.concat(
        Stream.of(
            "Routing " + (lnet.isRouter() ? "enabled" : "disabled"),
            ROUTES.formatted("net", "hops", "priority", "state", "router")),
        lnet.routes().all().stream()
            .map(
                route ->
                    ROUTES.formatted(
                        route.plan().net(),
                        route.plan().hops(),
                        route.plan().priority(),
                        state(route),
                        route.plan().gateway())));
  }

  /** The tool prints the local NID by which the nearest of them is reached. */
  private Answer nearest(List<Nid> nids) {
    Stream<Net> direct = nids.stream().map(Nid::net).filter(lnet::isOn);
    Stream<Net> routed =
        lnet.routes().all().stream()
            .map(Route::plan)
            .filter(route -> nids.stream().anyMatch(nid -> nid.net().equals(route.net())))
            .sorted(Comparator.comparingInt(route -> Math.max(1, route.hops())))
            .map(route -> route.gateway().net());
    return Stream.concat(direct, routed)
        .flatMap(net -> firstOn(net).stream())
        .findFirst()
        .map(ni -> Answer.plain(List.of(ni.nid().toString())))
        .orElse(Answer.plain(List.of("No reachable NID")).exiting(1));
  }

  private Optional<LocalNi> firstOn(Net net) {
    return lnet.interfaces().stream().filter(ni -> ni.nid().net().equals(net)).findFirst();
  }

  /** Only the driver knows, so the answer comes once it has been asked. */
  void connections(Request.Connections request, Consumer<Answer> end) {
    LocalNi ni = firstOn(request.net()).orElse(null);
    if (ni == null) {
      end.accept(Answer.plain(List.of(Errors.textOf(Errno.EINVAL.status()))).exiting(1));
      return;
    }
    lnet.control()
        .askConnections(
            ni,
            peers ->
                end.accept(
                    Answer.plain(
                        peers.isEmpty()
                            ? List.of(request.each() ? "<no connections>" : "<no peers>")
                            : peers.stream()
                                .flatMap(
                                    peer -> Devices.connectionLines(ni.nid(), peer, request.each()))
                                .toList())));
  }
}
