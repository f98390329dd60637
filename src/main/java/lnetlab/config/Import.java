package lnetlab.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lnetlab.core.address.Nid;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.release.Release;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;

/**
 * A site that was imported from its nodes' files.
 *
 * @param scenario the text of a scenario that {@code run} accepts
 * @param nodes the imported ones first
 */
public record Import(
    String scenario, List<Node> nodes, List<String> ignored, List<String> warnings) {
  public record Node(
      String name, List<String> nids, List<Route> routes, boolean forwarding, boolean madeUp) {}

  /** Its {@code hops} are -1 if none were given. */
  public record Route(String net, String gateway, int hops, int priority) {}

  private static final int MOST_NODES = 1_000;

  /** Reads each node's files. Without a release, the nodes run the default one. */
  public static Import read(
      Map<String, List<Path>> files,
      Map<String, List<Address>> addresses,
      @Nullable Release release) {
    if (files.size() > MOST_NODES) {
      throw new BadInput(
          "that is more than the limit of " + Names.count(MOST_NODES, "imported node"));
    }
    Notes notes = new Notes();
    List<NodeConfig> configs = new ArrayList<>();
    files.forEach(
        (name, paths) ->
            configs.add(configOf(name, paths.stream().map(ConfigFile::read).toList(), notes)));
    return of(configs, addresses, release, notes);
  }

  /** The modules load before lnetctl runs, so its YAML has the last word. */
  static NodeConfig configOf(String name, List<ConfigFile> files, Notes notes) {
    NodeConfig config = new NodeConfig(name);
    files.forEach(file -> config.files.add(file.name()));
    ModprobeReader.read(files, config, notes);
    files.forEach(new LnetctlReader(config, notes)::read);
    return config;
  }

  static Import of(
      List<NodeConfig> configs,
      Map<String, List<Address>> addresses,
      @Nullable Release release,
      Notes notes) {
    AddressBook book = new AddressBook();
    ImportedSite site = ImportedNodes.of(configs, addresses, book, notes);
    ImpliedNodes.addTo(site, book, notes);
    Release modelled = Terms.modelled(release == null ? Release.DEFAULT : release);
    configs.forEach(config -> config.dropRefused(modelled, notes));
    Tuning tuning = new Tuning(site, modelled);
    if (release != null && !release.equals(tuning.release())) {
      notes.warn(
          release
              + " is newer than the history that lnetlab knows, so "
              + tuning.release()
              + " stands in for it");
    }
    new Hazards(site, tuning, notes).warn();
    String text = ScenarioText.of(site, tuning, release != null, notes);
    Scenario.of(Document.parse("the imported scenario", text));
    return new Import(
        text,
        site.nodes().stream().map(Import::describe).toList(),
        notes.ignored(),
        notes.warnings());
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
