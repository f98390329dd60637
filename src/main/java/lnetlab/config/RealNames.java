package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.rpc.FileParameter;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * The names that Lustre has from 2.12 to 2.17, by which a misspelt one is told from one that is not
 * modelled.
 */
final class RealNames {
  private static final String OF_DRIVERS = "credits peer_credits peer_buffer_credits peer_timeout ";

  private static final Map<String, List<String>> BY_MODULE =
      new TreeMap<>(
          Map.of(
              "lnet",
                  words(
"""
accept accept_backlog accept_port accept_port_bulk accept_timeout alive_router_check_interval
auto_down avoid_asym_router_failure check_routers_before_use config_on_load cpu_npartitions
cpu_pattern dead_router_check_interval enable_sysctl_setup forwarding ip2nets
large_router_buffers live_router_check_interval lnet_drop_asym_route lnet_health_sensitivity
lnet_interfaces_max lnet_max_recovery_ping_interval lnet_numa_range lnet_peer_discovery_disabled
lnet_recovery_interval lnet_recovery_limit lnet_response_tracking lnet_retry_count
lnet_transaction_timeout local_nid_dist_zero lock_prim_nid networks peer_buffer_credits
portal_rotor rnet_htable_size router_ping_timeout router_sensitivity_percentage routes
small_router_buffers tiny_router_buffers use_tcp_bonding"""),
              "ko2iblnd",
                  words(
                      OF_DRIVERS
                          +
"""
cksum concurrent_sends conns_per_peer dev_failover fmr_cache fmr_flush_trigger fmr_pool_size
ib_mtu ipif_name keepalive map_on_demand nscheds ntx peer_credits_hiw require_privileged_port
retry_count rnr_retry_count service timeout tos use_fastreg_gaps use_privileged_port wrq_sge"""),
              "ksocklnd",
                  words(
                      OF_DRIVERS
                          +
"""
backoff_init backoff_max conns_per_peer eager_ack enable_csum enable_irq_affinity
inject_csum_error keepalive keepalive_count keepalive_idle keepalive_intvl max_reconnectms
min_bulk min_reconnectms nagle nconnds nconnds_max nonblk_zcack nscheds protocol round_robin
rx_buffer_size skip_mr_route_setup sock_timeout tos tx_buffer_size typed_conns zc_min_payload
zc_recv zc_recv_min_nfrags"""),
              "kkfilnd",
                  words(
                      OF_DRIVERS
                          +
"""
auth_key cksum eq_size immediate_rx_buf_count kfi_timeout msg_reserve_min prov_cpu_exclusive
prov_major_version prov_minor_version rx_cq_scale_factor tn_reserve_min traffic_class
tx_cq_scale_factor tx_scale_factor wq_cpu_intensive wq_high_priority wq_max_active""")));

  private static final List<String> OF_LNETCTL =
      words(
          OF_DRIVERS
              +
"""
route routing buffers global ip2nets interfaces tunables gateway priority discovery
drop_asym_route retry_count transaction_timeout health_sensitivity response_tracking
recovery_limit router_sensitivity max_recovery_ping_interval timeout peercredits_hiw
concurrent_sends enable small large hop net peer udsp""");

  /** These are real, though close to one that is modelled. */
  private static final List<String> OTHERS =
      words("ldlm_timeout lnd_timeout timeouts checksum peer_credits_hiw kfilnd");

  private RealNames() {}

  private static List<String> words(String text) {
    return List.of(text.split("\\s+"));
  }

  /** What is wrong with the name of a module's option, if anything. */
  static Optional<String> ofOption(String module, String name) {
    List<String> known = BY_MODULE.get(module);
    if (known == null) {
      return ofFileParameter(name);
    }
    if (known.contains(name)) {
      return Optional.empty();
    }
    List<String> owners =
        BY_MODULE.keySet().stream()
            .filter(other -> requireNonNull(BY_MODULE.get(other)).contains(name))
            .toList();
    String hint =
        !owners.isEmpty()
            ? "; it belongs to " + String.join(" or ", owners)
            : meant(name, known).or(() -> meant("lnet_" + name, known)).orElse("");
    return Optional.of(
        module + " has no option " + Names.quote(name) + ", so the kernel ignores it" + hint);
  }

  static Optional<String> ofModule(String name) {
    return near("module", name, BY_MODULE.keySet());
  }

  static Optional<String> ofKey(String name) {
    return near("key of lnetctl", name, OF_LNETCTL);
  }

  static Optional<String> ofFileParameter(String name) {
    return near(
        "parameter",
        name.substring(name.lastIndexOf('.') + 1),
        Stream.of(FileParameter.values()).map(FileParameter::toString).toList());
  }

  private static Optional<String> near(String what, String name, Collection<String> known) {
    return known.contains(name) || OTHERS.contains(name)
        ? Optional.empty()
        : meant(name, known)
            .map(hint -> Names.quote(name) + " is no " + what + ", and has no effect" + hint);
  }

  private static Optional<String> meant(String name, Collection<String> known) {
    LevenshteinDistance distance = new LevenshteinDistance(name.length() > 6 ? 2 : 1);
    return known.stream()
        .filter(each -> distance.apply(name, each) >= 0)
        .min(Comparator.comparing(each -> distance.apply(name, each)))
        .map(each -> "; did you mean " + each + "?");
  }
}
