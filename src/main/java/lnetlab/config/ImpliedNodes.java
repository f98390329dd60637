package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.lnet.SitePlan;

/** Makes up the gateways, peers and far hosts that the imported nodes' files imply. */
final class ImpliedNodes {
  static final int MOST_GATEWAYS = 1_024;
  static final int MOST_PEERS = 256;
  static final int MOST_NETS = 256;

  private final ImportedSite site;
  private final AddressBook book;
  private final Notes notes;

  /** The gateways that no imported node is, each with the nets that it leads to. */
  private final Map<Nid, Set<Net>> gateways = new LinkedHashMap<>();

  /** The first entry among the imported nodes' peers that has each NID. */
  private final Map<Nid, NodeConfig.Peer> peers = new HashMap<>();

  /** Once routers were imported beside other nodes, a gateway that is none of them is dead. */
  private final boolean hasAllRouters;

  private final Map<String, Integer> lastNumbers = new HashMap<>();

  private ImpliedNodes(ImportedSite site, AddressBook book, Notes notes) {
    this.site = site;
    this.book = book;
    this.notes = notes;
    hasAllRouters =
        site.imported().size() > 1 && site.imported().stream().anyMatch(node -> node.forwards);
  }

  static void addTo(ImportedSite site, AddressBook book, Notes notes) {
    ImpliedNodes around = new ImpliedNodes(site, book, notes);
    around.survey();
    if (!around.hasAllRouters) {
      around.addRouters();
    }
    around.addPeers();
    around.addHosts();
    ReturnRoutes.addTo(site);
  }

  private void survey() {
    Set<Net> nets = new LinkedHashSet<>(site.nets());
    for (SiteNode node : site.imported()) {
      requireNonNull(node.config)
          .peers
          .forEach(peer -> peer.nids().forEach(nid -> peers.putIfAbsent(nid, peer)));
      for (SitePlan.Route route : node.routes) {
        nets.add(route.net());
        if (site.ownerOf(route.gateway()).isEmpty()) {
          gateways
              .computeIfAbsent(route.gateway(), unused -> new LinkedHashSet<>())
              .add(route.net());
        }
      }

      if (gateways.size() > MOST_GATEWAYS || nets.size() > MOST_NETS) {
        throw requireNonNull(node.config).routes.stream()
            .findFirst()
            .map(route -> route.line().refusal(tooLarge()))
            .orElse(new BadInput(tooLarge()));
      }
    }
  }

  private static String tooLarge() {
    return "the site passes the limit of %s, or of %s"
        .formatted(Names.count(MOST_GATEWAYS, "made-up gateway"), Names.count(MOST_NETS, "net"));
  }

  private void addRouters() {
    gateways.forEach(
        (gateway, farNets) -> {
          SiteNode router = site.ownerOf(gateway).orElseGet(() -> newRouter(gateway));
          for (Net far : farNets) {
            if (!router.isOn(far)) {
              attach(router, gateway, far);
            }
          }
        });
  }

  private SiteNode newRouter(Nid gateway) {
    SiteNode router = newNode("router", "the gateway " + gateway);
    router.forwards = true;
    NodeConfig.Peer known = peers.get(gateway);
    List<Nid> nids = known == null ? List.of() : known.nids();
    giveFree(
        router,
        nids.stream()
            .limit(nids.indexOf(gateway) < InterfaceId.MOST_ON_A_NODE ? nids.size() : 0)
            .toList());
    giveFree(router, List.of(gateway));
    return router;
  }

  private void attach(SiteNode router, Nid gateway, Net far) {
    if (router.nids.size() == InterfaceId.MOST_ON_A_NODE) {
      notes.warn(
          null,
          "the gateway "
              + gateway
              + " leads to more nets than a node can be on, so some of its routes stay down");
      return;
    }
    // Two files may each name one side of the same router. Its addresses often end alike.
    Optional<Nid> otherSide =
        gateways.entrySet().stream()
            .filter(
                other ->
                    other.getKey().netBits() == far.bits()
                        && other.getValue().contains(gateway.net()))
            .map(Map.Entry::getKey)
            .filter(nid -> site.ownerOf(nid).isEmpty() && !hasOtherSide(nid, router, gateway))
            .min(Comparator.comparing(nid -> !endsAlike(nid, gateway)));
    Nid nid = otherSide.orElseGet(() -> book.makeUp(far));
    site.give(router, nid);
    router.comments.add(
        otherSide.isPresent()
            ? "It is taken to be the gateway " + nid + " too."
            : "Its NID on " + far + " is made up too.");
  }

  /** Whether a gateway has a likelier other side than this one. */
  private boolean hasOtherSide(Nid nid, SiteNode router, Nid side) {
    NodeConfig.Peer known = peers.get(nid);
    return (known != null && known.nids().stream().anyMatch(own -> router.isOn(own.net())))
        || (!endsAlike(nid, side)
            && gateways.keySet().stream()
                .anyMatch(
                    other ->
                        other.sharesNetWith(side)
                            && endsAlike(other, nid)
                            && site.ownerOf(other).isEmpty()));
  }

  private static boolean endsAlike(Nid one, Nid other) {
    return (one.address() & 255) == (other.address() & 255);
  }

  private void addPeers() {
    int added = 0;
    for (SiteNode node : site.imported()) {
      for (NodeConfig.Peer peer : requireNonNull(node.config).peers) {
        Optional<SiteNode> known =
            peer.nids().stream().flatMap(nid -> site.ownerOf(nid).stream()).findFirst();
        if (known.isEmpty() && peer.nids().stream().anyMatch(gateways::containsKey)) {
          notes.ignore(
              peer.line(),
              peer.nids().get(0).toString(),
              "this gateway is none of the imported routers");
        } else if (known.isEmpty() && added++ < MOST_PEERS) {
          giveFree(newNode("peer", "a peer of " + node), peer.nids());
        } else if (known.isEmpty()) {
          notes.ignore(
              peer.line(),
              peer.nids().get(0).toString(),
              "only the first " + MOST_PEERS + " peers become nodes");
        } else if (!known.get().isImported()) {
          giveFree(known.get(), peer.nids());
        }
      }
    }
  }

  private void giveFree(SiteNode node, List<Nid> nids) {
    for (Nid nid : nids) {
      if (site.ownerOf(nid).isEmpty()
          && !(hasAllRouters && gateways.containsKey(nid))
          && node.nids.size() < InterfaceId.MOST_ON_A_NODE) {
        site.give(node, nid);
      }
    }
  }

  private void addHosts() {
    for (Net net : site.nets()) {
      if (needsHost(net)) {
        site.give(
            newNode("host", "a node on " + net + ", which stands for the others there"),
            book.makeUp(net));
      }
    }
  }

  private boolean needsHost(Net net) {
    List<SiteNode> there = site.on(net);
    if (there.stream().anyMatch(node -> !node.isImported() && !node.forwards)) {
      return false;
    }
    // Routers that all use each other lie on a net that only joins them, and it needs nobody else.
    // Where imported hosts fail to ping a router, a made-up one would hide that.
    return there.size() == 1
        || (there.stream().allMatch(node -> node.forwards || !hasAllRouters)
            && !site.unpingedOn(net, there).isEmpty());
  }

  private SiteNode newNode(String kind, String what) {
    String name;
    do {
      name = kind + "-" + lastNumbers.merge(kind, 1, Integer::sum);
    } while (site.has(name));
    SiteNode node = new SiteNode(name, null);
    node.comments.add("Made up: " + what + ".");
    site.add(node);
    return node;
  }
}
