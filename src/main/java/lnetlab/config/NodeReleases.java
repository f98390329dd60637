package lnetlab.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import lnetlab.release.Release;
import lnetlab.scenario.spec.Terms;
import org.jspecify.annotations.Nullable;

/** The release that each imported node runs: the one given, or else the one that its files show. */
final class NodeReleases {
  private final @Nullable Release given;
  private final Release common;
  private final List<String> assuming = new ArrayList<>();

  NodeReleases(Map<String, NodeConfig> configs, @Nullable Release named, Notes notes) {
    given = named == null ? null : Terms.modelled(named);
    if (named != null && !named.equals(given)) {
      notes.warn(
          null,
          named
              + " is newer than the history that lnetlab knows, so "
              + given
              + " stands in for it");
    }
    common =
        given != null
            ? given
            : configs.values().stream()
                .filter(config -> config.signs.areClear())
                .collect(
                    Collectors.groupingBy(
                        config -> config.signs.likeliest(), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(Release.DEFAULT);
    configs.forEach(
        (name, config) -> {
          Release taken = of(config);
          if (!config.signs.allow(taken)) {
            notes.warn(
                config.signs.line(),
                name,
                nodes ->
                    "this shows that %s ran %s or a release near it, but --driver says %s"
                        .formatted(nodes, config.signs.likeliest(), taken));
          } else if (given == null && !config.signs.areClear()) {
            assuming.add(name);
          }
        });
  }

  /** That of most nodes. */
  Release common() {
    return common;
  }

  Release of(@Nullable NodeConfig config) {
    return given != null || config == null || config.signs.allow(common)
        ? common
        : config.signs.likeliest();
  }

  boolean isKnown(NodeConfig config) {
    return given != null || config.signs.areClear();
  }

  boolean areAssumed() {
    return !assuming.isEmpty();
  }

  void warnOfAssumed(Map<String, NodeConfig> configs, Notes notes) {
    for (String name : assuming) {
      notes.warn(
          null,
          name,
          nodes ->
              "the files of %s do not show the release, so %s is assumed; timeouts depend on it, so give it with --driver"
                  .formatted(nodes, of(configs.get(name))));
    }
  }
}
