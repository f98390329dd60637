package lnetlab.scenario;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.core.state.Constant;
import lnetlab.core.time.NamedTimes;
import lnetlab.host.NodePlan;
import lnetlab.host.Software;
import lnetlab.io.Document;
import lnetlab.lnd.Build;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Release;
import lnetlab.memory.MemoryPlan;
import lnetlab.net.FabricPlan;
import org.jspecify.annotations.Nullable;

/**
 * A compiled scenario.
 *
 * @param document the file as it runs, with any overrides in it
 * @param namedTimes the times that are fixed; the triggers give the rest
 * @param diskDelay how long the store takes over a block
 * @param drawn the faults that {@code chaos} drew, as a file would spell them; they come last
 * @param commands by their numbers
 * @param settle how long a site has to finish and recover, after the last thing that is planned
 */
public record Scenario(
    Document document,
    String name,
    String description,
    long seed,
    NodeTable nodes,
    List<NodePlan> plans,
    FabricPlan fabric,
    int members,
    OpTable ops,
    List<FaultInfo> faults,
    NamedTimes namedTimes,
    List<Trigger> triggers,
    long diskDelay,
    @Nullable Chaos chaos,
    List<Map<String, Object>> drawn,
    @Nullable Expectation expectation,
    List<Command> commands,
    long settle,
    List<String> warnings)
    implements Constant {
  /** The version of the file format. */
  public static final int FORMAT = 1;

  /** Compiles a document, or throws {@link BadInput} with all that is wrong with it. */
  public static Scenario of(Document document) {
    return new ScenarioReader(document).read();
  }

  public static Scenario load(Path file) {
    return of(Document.read(file));
  }

  public Scenario with(Overrides overrides) {
    return overrides.equals(Overrides.NONE) ? this : of(overrides.applyTo(document));
  }

  /** This scenario with more faults, for a search. Its document does not have them. */
  public Scenario withFaults(
      List<NodePlan> newPlans,
      FabricPlan newFabric,
      List<FaultInfo> newFaults,
      NamedTimes newTimes) {
    return new Scenario(
        document,
        name,
        description,
        seed,
        nodes,
        newPlans,
        newFabric,
        members,
        ops,
        newFaults,
        newTimes,
        triggers,
        diskDelay,
        chaos,
        drawn,
        expectation,
        commands,
        settle,
        warnings);
  }

  /** The same run with the drawn faults written out, and so with no {@code chaos}. */
  public Document withChaosWrittenOut() {
    return document.edit(
        root -> {
          root.remove("chaos");
          if (!drawn.isEmpty()) {
            Document.listAt(root, "faults").addAll(drawn);
          }
        });
  }

  /** Every build that some node boots into. */
  public List<Build> builds() {
    return Stream.concat(
            plans.stream().map(NodePlan::software),
            faults.stream().flatMap(fault -> fault.upgrades().values().stream()))
        .map(Software::build)
        .distinct()
        .toList();
  }

  /** The releases at which all its drivers are modelled, oldest first. */
  public List<Release> releases() {
    List<Driver> drivers = drivers();
    return Drivers.releases().stream()
        .filter(release -> drivers.stream().allMatch(driver -> driver.releases().contains(release)))
        .toList();
  }

  /** Every driver that some node has. */
  public List<Driver> drivers() {
    return plans.stream().flatMap(plan -> plan.drivers().stream()).distinct().toList();
  }

  /** Whether any node has {@code nids}. */
  public boolean hasSites() {
    return nodes.hasSites();
  }

  public MemoryPlan memoryOf(int node) {
    return requireNonNull(plans.get(node).memory());
  }
}
