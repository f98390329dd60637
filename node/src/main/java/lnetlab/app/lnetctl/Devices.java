package lnetlab.app.lnetctl;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LocalNi;
import lnetlab.release.Change;

/**
 * What {@code net show} says of the hardware below an interface, of which the model has only the
 * timeout and the credits.
 */
public final class Devices {
  private Devices() {}

  static String nameOf(LocalNi ni, Lnet lnet) {
    return nameOf(ni.nid(), lnet.allInterfaces().stream().map(LocalNi::nid).toList());
  }

  /** A made-up name. The node's interfaces of one type are numbered in the order of its NIDs. */
  public static String nameOf(Nid nid, List<Nid> ofNode) {
    String type = nid.net().type();
    int number =
        ofNode.stream().filter(other -> other.net().type().equals(type)).toList().indexOf(nid);
    return switch (type) {
          case "tcp" -> "eth";
          case "o2ib" -> "ib";
          case "kfi" -> "cxi";
          default -> type;
        }
        + number;
  }

  /** LNet's number for a type of net. */
  static int typeNumber(Net net) {
    return switch (net.type()) {
      case "tcp" -> 2;
      case "o2ib" -> 5;
      case "kfi" -> 16;
      default -> 0;
    };
  }

  /**
   * A peer of {@code peer_list}, or its connections. The sizes of a socket's buffers are Debian's.
   */
  static Stream<String> connectionLines(Nid own, Nid peer, boolean each) {
    if (!own.net().type().equals("tcp")) {
      return Stream.of(each ? peer + " mtu 4096" : peer + " [2]");
    }
    String ends = own.host() + "->" + peer.host() + ":988";
    return each
        ? Stream.of("O", "I", "C")
            .map(type -> "12345-%s %s[0]%s 332800/131072 nonagle".formatted(peer, type, ends))
        : Stream.of("12345-%s [1]%s #3".formatted(peer, ends));
  }

  /** The driver's own tunables. Those that nothing has set are at the defaults of its module. */
  static Keys tunablesOf(LocalNi ni, boolean backup, Lnet lnet) {
    boolean netlink = lnet.has(Change.NETLINK_TOOLS);
    int connections = Math.max(1, ni.options().connsPerPeer());
    String type = ni.nid().net().type();
    int peerCredits = ni.tunables().peerCredits();
    Keys keys =
        switch (type) {
          case "tcp" -> new Keys().put("conns_per_peer", connections);
          case "o2ib" ->
              (netlink
                      ? new Keys()
                          .put("peercredits_hiw", peerCredits / 2)
                          .put("concurrent_sends", peerCredits)
                          .put("map_on_demand", true)
                      : new Keys()
                          .put("peercredits_hiw", peerCredits / 2)
                          .put("map_on_demand", 1)
                          .put("concurrent_sends", peerCredits))
                  .put("fmr_pool_size", 512)
                  .put("fmr_flush_trigger", 384)
                  .put("fmr_cache", 1)
                  .put("ntx", 512)
                  .put("conns_per_peer", connections);
          case "kfi" ->
              new Keys()
                  .put("prov_major_version", 0)
                  .put("prov_minor_version", 0)
                  .put("auth_key", 255)
                  .put("traffic_class", "best_effort");
          default -> new Keys();
        };
    if (netlink && !(backup && lnet.has(Change.BACKUP_WITHOUT_TIMEOUT))) {
      keys.put("timeout", ni.tunables().timeoutSeconds());
    }
    return type.matches("tcp|o2ib") && lnet.has(Change.TYPE_OF_SERVICE)
        ? keys.put("tos", ni.options().tos())
        : keys;
  }
}
