package lnetlab.logs.incident;

import java.util.List;
import java.util.Map;

/**
 * All the incidents of some logs.
 *
 * @param listed root cause first
 * @param unlisted how many more there were
 * @param shared sentences on what several nodes or incidents have in common
 * @param owners the host or file of each NID whose own log shows it
 */
public record Incidents(
    List<Incident> listed, int unlisted, List<String> shared, Map<String, String> owners) {}
