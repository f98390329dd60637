package lnetlab.app.lnetctl;

import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LocalNi;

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

  /** The driver's own tunables, at the defaults of its module. A backup leaves the timeout out. */
  static Keys tunablesOf(LocalNi ni, boolean backup) {
    String type = ni.nid().net().type();
    int peerCredits = ni.tunables().peerCredits();
    Keys keys =
        switch (type) {
          case "tcp" -> new Keys().put("conns_per_peer", 1);
          case "o2ib" ->
              new Keys()
                  .put("peercredits_hiw", peerCredits / 2)
                  .put("map_on_demand", true)
                  .put("concurrent_sends", peerCredits)
                  .put("fmr_pool_size", 512)
                  .put("fmr_flush_trigger", 384)
                  .put("fmr_cache", 1)
                  .put("ntx", 512)
                  .put("conns_per_peer", 1);
          case "kfi" ->
              new Keys()
                  .put("prov_major_version", 0)
                  .put("prov_minor_version", 0)
                  .put("auth_key", 255)
                  .put("traffic_class", "best_effort");
          default -> new Keys();
        };
    if (!backup) {
      keys.put("timeout", ni.tunables().timeoutSeconds());
    }
    return type.equals("tcp") || type.equals("o2ib") ? keys.put("tos", -1) : keys;
  }
}
