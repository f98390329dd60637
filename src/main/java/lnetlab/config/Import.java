package lnetlab.config;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lnetlab.core.address.Nid;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;

/**
 * A site that was imported from its nodes' files.
 *
 * @param scenario the text of a scenario that {@code run} accepts
 * @param nodes the imported ones first
 * @param assumptions what the scenario takes for granted, in sentences
 */
public record Import(
    String scenario,
    List<Node> nodes,
    List<String> ignored,
    List<String> warnings,
    List<String> assumptions) {
  public record Node(
      String name, List<String> nids, List<Route> routes, boolean forwarding, boolean madeUp) {}

  /** Its {@code hops} are -1 if none were given. */
  public record Route(String net, String gateway, int hops, int priority) {}

  public static final int MOST_NODES = 10_000;

  private static final int MOST_ENTRIES = 2_000_000;

  public static Import read(Map<String, List<Path>> files, ImportOptions options) {
    return of(files, ConfigFile::read, options);
  }

  /** The modules load before lnetctl runs, so its YAML has the last word. */
  private static NodeConfig configOf(List<ConfigFile> files, Notes notes) {
    NodeConfig config = new NodeConfig();
    files.forEach(file -> config.files.add(file.name()));
    ModprobeReader.read(files, config, notes);
    files.forEach(new LnetctlReader(config, notes)::read);
    ScriptReader.read(files, config, notes);
    config.keepWhatExportsShow(notes);
    return config;
  }

  static <F> Import of(
      Map<String, List<F>> files, Function<F, ConfigFile> reader, ImportOptions options) {
    if (files.size() > MOST_NODES) {
      throw new BadInput(
          "that is more than the limit of " + Names.count(MOST_NODES, "imported node"));
    }
    Notes notes = new Notes();
    Map<String, NodeConfig> configs = configsOf(files, reader, notes);
    NodeReleases releases = new NodeReleases(configs, options.release(), notes);
    AddressBook book = new AddressBook();
    ImportedSite site = ImportedNodes.of(configs, options.addresses(), releases, book, notes);
    ImpliedNodes.addTo(site, book, notes);
    configs.values().stream()
        .distinct()
        .forEach(config -> config.dropRefused(releases.of(config), notes));
    Tuning tuning = new Tuning(site, releases);
    new RouteHazards(site, notes).warn();
    new SettingHazards(site, tuning, notes).warn();
    releases.warnOfAssumed(configs, notes);
    ScenarioText text = new ScenarioText(site, tuning, options, notes);
    String scenario = text.write();
    Scenario.of(Document.parse("the imported scenario", scenario));
    return new Import(
        scenario,
        site.nodes().stream().map(Import::describe).toList(),
        notes.ignored(),
        notes.warnings(),
        text.assumptions());
  }

  /** Nodes that have the same files share what was read from them. */
  private static <F> Map<String, NodeConfig> configsOf(
      Map<String, List<F>> files, Function<F, ConfigFile> reader, Notes notes) {
    Map<List<F>, NodeConfig> read = new HashMap<>();
    Map<String, NodeConfig> configs = new LinkedHashMap<>();
    long entries = 0;
    for (Map.Entry<String, List<F>> node : files.entrySet()) {
      NodeConfig config =
          read.computeIfAbsent(
              node.getValue(), own -> configOf(own.stream().map(reader).toList(), notes));
      configs.put(node.getKey(), config);
      entries += config.others().count() + config.rules.size() + config.policies.size();
      if (entries > MOST_ENTRIES) {
        throw new BadInput(
            config.files.get(0)
                + ": with this file, the nodes pass the limit of "
                + Names.number(MOST_ENTRIES)
                + " routes, rules and NIDs of peers");
      }
    }
    return configs;
  }

  private static Node describe(SiteNode node) {
    return new Node(
        node.name,
        node.nids.stream().map(Nid::toString).toList(),
        node.routes.stream()
            .map(
                route ->
                    new Route(
                        route.net().toString(),
                        route.gateway().toString(),
                        route.hops(),
                        route.priority()))
            .toList(),
        node.forwards,
        !node.isImported());
  }
}
