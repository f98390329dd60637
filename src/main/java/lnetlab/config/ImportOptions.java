package lnetlab.config;

import java.util.List;
import java.util.Map;
import lnetlab.io.Units;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of a site beyond its files.
 *
 * @param addresses by node
 * @param servers the nodes that file I/O goes to
 * @param failover servers, of which each two in a row are partners
 * @param switches by name, the NIDs and the nodes that are plugged into each
 * @param bandwidth of each link, in bytes a second
 */
public record ImportOptions(
    Map<String, List<Address>> addresses,
    @Nullable Release release,
    List<String> servers,
    List<String> mds,
    List<String> failover,
    Map<String, List<String>> switches,
    @Nullable Long bandwidth) {
  static final long ASSUMED_BANDWIDTH = Units.bandwidth("100Gbps");

  static ImportOptions of(Map<String, List<Address>> addresses, @Nullable Release release) {
    return new ImportOptions(addresses, release, List.of(), List.of(), List.of(), Map.of(), null);
  }
}
