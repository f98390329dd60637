package lnetlab.logs.incident;

import java.util.List;
import java.util.Map;

/**
 * All the incidents of some logs.
 *
 * @param listed root cause first, and the harmless last
 * @param unlisted how many more there were
 * @param shared sentences on what several nodes or incidents have in common
 * @param owners the host or file of each NID whose own log shows it
 * @param timeline when each node first logged each kind of message
 * @param asides trouble of the hosts that Lustre seems not to have felt
 */
public record Incidents(
    List<Incident> listed,
    int unlisted,
    List<String> shared,
    Map<String, String> owners,
    List<Moment> timeline,
    List<String> asides) {
  /**
   * A line of the timeline.
   *
   * @param incident its index in {@link #listed}
   */
  public record Moment(long time, String node, String event, int incident) {}

  public List<Incident> harmful() {
    return listed.stream().filter(incident -> !incident.harmless()).toList();
  }
}
