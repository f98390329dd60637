package lnetlab.scenario.spec;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Event;
import lnetlab.lnet.SitePlan;
import org.jspecify.annotations.Nullable;

/** A node or, with {@code count} or a node list for a name, a group. */
public record NodeSpec(
    @Key(as = Scalar.DRIVEN_NID, help = "One interface, with no discovery, health or resends.")
        @Nullable Nid nid,
    @Key(
            as = Scalar.DRIVEN_NIDS,
            ifEmpty = "a node needs a NID",
            help = "Its interfaces, the primary first, with all of LNet.")
        List<NidList> nids,
    @Key(least = 1, most = Event.MAX_NODES, help = "Makes a group on consecutive NIDs.")
        @Nullable Integer count,
    @Nullable DriverSpec driver,
    LnetSpec lnet,
    @Key(help = "The driver's settings on single nets.") Map<String, NetSpec> nets,
    List<RouteSpec> routes,
    @Key(help = "Makes it a router.") @Nullable Boolean forwarding,
    @Key(least = 1, most = NodeSpec.MAX_ENDPOINTS) @Nullable Integer endpoints,
    @Key(least = 1, most = NodeSpec.MAX_CPUS) @Nullable Integer cpus,
    MemorySpec memory,
    List<BufferSpec> buffers) {
  static final int MAX_ENDPOINTS = 256;
  static final int MAX_CPUS = 64;
  static final int MAX_PORTAL = 63;

  /** What differs on one net from the node's {@code driver}. */
  public record NetSpec(
      @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long timeout,
      @Key(least = 1, most = DriverSpec.MAX_CREDITS) @Nullable Integer credits,
      @Key(least = 1, most = DriverSpec.MAX_CREDITS) @Nullable Integer peerCredits,
      @Key(most = DriverSpec.MAX_RETRY_COUNT) @Nullable Integer retryCount) {}

  /** The routes to a net, one through each gateway. */
  public record RouteSpec(
      @Key(as = Scalar.NET, required = "o2ib1") Net net,
      @Key(as = Scalar.NODE, required = "router") List<String> gateway,
      @Key(least = SitePlan.HOPS_UNSET, most = 255) @Nullable Integer hops,
      @Nullable Integer priority) {}

  /** A buffer that is posted at boot. */
  public record BufferSpec(
      @Key(most = MAX_PORTAL) @Nullable Integer portal,
      @Key(as = Scalar.MATCH_BITS, required = "0x10") Long matchBits,
      @Key(as = Scalar.BITS) @Nullable Long ignoreBits,
      @Key(as = Scalar.SIZE) @Nullable Integer size,
      @Key(least = 1) @Nullable Integer uses,
      @Key(as = Scalar.NID, help = "The one NID whose messages may match.") @Nullable Nid from) {}

  public static NodeSpec of(Nid nid) {
    return new NodeSpec(
        nid,
        List.of(),
        null,
        null,
        LnetSpec.NONE,
        Map.of(),
        List.of(),
        null,
        null,
        null,
        Forms.empty(MemorySpec.class),
        List.of());
  }

  /** A node with all of LNet. */
  public static NodeSpec of(List<Nid> nids, List<RouteSpec> routes, boolean forwarding) {
    return ofGroup(nids.stream().map(NidList::of).toList(), routes, forwarding);
  }

  /** Such nodes, with a list for each of their interfaces. */
  public static NodeSpec ofGroup(List<NidList> nids, List<RouteSpec> routes, boolean forwarding) {
    return new NodeSpec(
        null,
        nids,
        null,
        null,
        LnetSpec.NONE,
        Map.of(),
        routes,
        forwarding ? true : null,
        null,
        null,
        Forms.empty(MemorySpec.class),
        List.of());
  }

  public NodeSpec tuned(LnetSpec parameters, Map<String, NetSpec> onNets) {
    return new NodeSpec(
        nid,
        nids,
        count,
        driver,
        parameters,
        onNets,
        routes,
        forwarding,
        endpoints,
        cpus,
        memory,
        buffers);
  }

  public NodeSpec withMemory(MemorySpec other) {
    return new NodeSpec(
        nid, nids, count, driver, lnet, nets, routes, forwarding, endpoints, cpus, other, buffers);
  }

  /** The same node with no route through these gateways. */
  public NodeSpec withoutGateways(Set<String> gone) {
    List<RouteSpec> left = new ArrayList<>();
    for (RouteSpec route : routes) {
      List<String> kept = route.gateway().stream().filter(name -> !gone.contains(name)).toList();
      if (!kept.isEmpty()) {
        left.add(new RouteSpec(route.net(), kept, route.hops(), route.priority()));
      }
    }
    return new NodeSpec(
        nid,
        nids,
        count,
        driver,
        lnet,
        nets,
        List.copyOf(left),
        forwarding,
        endpoints,
        cpus,
        memory,
        buffers);
  }

  public NodeSpec withDriver(@Nullable DriverSpec other) {
    return new NodeSpec(
        nid, nids, count, other, lnet, nets, routes, forwarding, endpoints, cpus, memory, buffers);
  }
}
