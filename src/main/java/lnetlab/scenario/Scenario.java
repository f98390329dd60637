package lnetlab.scenario;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lnetlab.core.state.Constant;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.host.NodePlan;
import lnetlab.host.Software;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.memory.MemoryPlan;
import lnetlab.net.FabricPlan;
import lnetlab.release.Build;
import lnetlab.release.Release;
import lnetlab.rpc.FilePlan;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.FaultPlan;
import lnetlab.scenario.plan.Command;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.plan.Tables;
import lnetlab.scenario.plan.Trigger;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;
import lnetlab.scenario.yaml.Origin;
import lnetlab.scenario.yaml.Place;
import lnetlab.scenario.yaml.UserKeys;
import org.jspecify.annotations.Nullable;

/**
 * A compiled scenario.
 *
 * @param file what it was compiled from, with any overrides in it
 * @param namedTimes the times that are fixed; the triggers give the rest
 * @param faults by their numbers; those that {@code chaos} drew come last
 * @param commands by their numbers
 * @param runWarnings what is odd about {@code expect} and the draw of {@code chaos}, neither of
 *     which a search uses
 */
public record Scenario(
    ScenarioFile file,
    Origin origin,
    Tables tables,
    List<NodePlan> plans,
    FabricPlan fabric,
    List<FaultInfo> faults,
    NamedTimes namedTimes,
    List<Trigger> triggers,
    List<Command> commands,
    @Nullable Chaos chaos,
    @Nullable Expectation expectation,
    List<String> runWarnings)
    implements Constant {
  /** Compiles a document, or throws {@link BadInput} with all that is wrong with it. */
  public static Scenario of(Document document) {
    return of(document, Overrides.NONE);
  }

  public static Scenario of(Document document, Overrides overrides) {
    Field top = overrides.assignIn(document).open();
    ScenarioFile file = ScenarioFile.read(top);
    UserKeys keys =
        top.place().isBad()
            ? UserKeys.NONE
            : UserKeys.of(top, () -> file.toDocument(Origin.named("")).tree());
    return new ScenarioPlanner(
            overrides.applyTo(file), top.place(), top.place().origin().with(keys))
        .read();
  }

  public static Scenario load(Path file) {
    return of(Document.read(file));
  }

  /** Compiles another form of this scenario's file. Its problems and faults keep their lines. */
  public Scenario with(ScenarioFile changed) {
    return new ScenarioPlanner(changed, origin.top(), origin).read();
  }

  public Scenario edit(Consumer<ScenarioFile.Draft> change) {
    return with(file.edit(change));
  }

  public Scenario with(Overrides overrides) {
    if (overrides.equals(Overrides.NONE)) {
      return this;
    }
    return overrides.assignments().isEmpty()
        ? with(overrides.applyTo(file))
        : of(document(), overrides);
  }

  /** Checks and plans the fault that would come next. That depends only on how many there are. */
  public FaultInfo planAsNext(Fault fault) {
    Place place = origin.top();
    FaultInfo added = FaultInfo.of(fault, faults.size(), tables, place, true);
    place.throwIfBad();
    return added;
  }

  /**
   * This scenario with one more fault from the given time, for a search. Compiling it all again
   * would be slow, so its file does not have the fault.
   */
  public Scenario plus(FaultInfo added, long at) {
    FaultPlan plan = added.plan();
    List<NodePlan> newPlans = new ArrayList<>(plans);
    for (int node : plan.inside().isEmpty() ? new int[0] : plan.nodes()) {
      newPlans.set(node, plans.get(node).withFaults(join(plans.get(node).faults(), plan.inside())));
    }
    FabricPlan newFabric =
        plan.packetFaults().isEmpty()
                && plan.partitions().isEmpty()
                && plan.degradations().isEmpty()
            ? fabric
            : new FabricPlan(
                fabric.seed(),
                fabric.links(),
                join(fabric.packetFaults(), plan.packetFaults()),
                join(fabric.partitions(), plan.partitions()),
                join(fabric.degradations(), plan.degradations()));
    return new Scenario(
        file,
        origin,
        tables,
        newPlans,
        newFabric,
        join(faults, List.of(added)),
        namedTimes.with(added.span().at(), at),
        triggers,
        commands,
        chaos,
        expectation,
        runWarnings);
  }

  /** This scenario, for a search that compares each schedule with the same under this change. */
  public Scenario against(Overrides change) {
    Chaos bounds = Chaos.of(this).against(change);
    return new Scenario(
        file,
        origin,
        tables,
        plans,
        fabric,
        faults,
        namedTimes,
        triggers,
        commands,
        bounds,
        null,
        runWarnings);
  }

  /** This scenario with other times, which its file does not have. */
  public Scenario with(NamedTimes times) {
    return new Scenario(
        file,
        origin,
        tables,
        plans,
        fabric,
        faults,
        times,
        triggers,
        commands,
        chaos,
        expectation,
        runWarnings);
  }

  private static <T> List<T> join(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** The same run with the drawn faults written out, and so with no {@code chaos}. */
  public ScenarioFile withChaosWrittenOut() {
    return file.edit(
        draft -> {
          draft.chaos = null;
          faults.stream().filter(FaultInfo::drawn).map(FaultInfo::fault).forEach(draft.faults::add);
        });
  }

  /** Its file as it is written. */
  public Document document() {
    return file.toDocument(origin);
  }

  /** The text of a form of its file. */
  public String toYaml(ScenarioFile form) {
    return form.toDocument(origin).toYaml();
  }

  public String name() {
    return Names.printable(
        file.name() != null
            ? file.name()
            : origin.name().replaceFirst("(?s).*[/\\\\]", "").replaceFirst("\\.(ya?ml|json)$", ""));
  }

  public String description() {
    return requireNonNullElse(file.description(), "");
  }

  public long seed() {
    return fabric.seed();
  }

  public NodeTable nodes() {
    return tables.nodes();
  }

  public OpTable ops() {
    return tables.ops();
  }

  /** How many fabric JVMs a cluster has. */
  public int members() {
    return requireNonNullElse(file.fabric().members(), 1);
  }

  /** How long the store takes over a block. */
  public long diskDelay() {
    return file.files().diskDelayOrUsual();
  }

  /** How long a run has to finish and recover, after the last thing that is planned. */
  public long settle() {
    return requireNonNullElse(file.settle(), 1800 * Time.SECOND);
  }

  /** Whether any node has {@code nids}. */
  public boolean hasSites() {
    return nodes().hasSites();
  }

  public boolean hasFileIo() {
    return plans.stream().anyMatch(plan -> !plan.files().isEmpty());
  }

  /** The nodes that the workload is aimed at, with their failover partners. */
  public BitSet servers() {
    BitSet servers = new BitSet();
    ops().sources().forEach(source -> ops().serversOf(source.plan()).forEach(servers::set));
    return servers;
  }

  /**
   * Whether router checks or pings go on for ever, so that a run must be asked whether it is over.
   */
  public boolean settles() {
    return hasSites() || hasFileIo();
  }

  /** A target goes by the number of its first server. */
  public FilePlan.Target target(int id) {
    return plans.get(id).files().target(id);
  }

  /** What is odd about the file, but does not keep it from running. */
  public List<String> warnings() {
    return join(searchWarnings(), runWarnings);
  }

  /** Those of the warnings that also hold for a search. */
  public List<String> searchWarnings() {
    return tables.software().warnings();
  }

  /** What each node boots into, at first or after an upgrade. */
  public Stream<Software> software() {
    return Stream.concat(
        plans.stream().map(NodePlan::software),
        faults.stream().flatMap(fault -> fault.plan().upgrades().values().stream()));
  }

  /** Every build that some node boots into. */
  public List<Build> builds() {
    return software().map(Software::build).distinct().toList();
  }

  /**
   * The releases to compare it on, oldest first: the drivers' usual ones, its own and those that it
   * expects things of.
   */
  public List<Release> releases() {
    List<Driver> drivers = drivers();
    return Stream.of(
            Drivers.releases().stream(),
            builds().stream().map(Build::release),
            Stream.ofNullable(expectation()).flatMap(each -> each.releases().keySet().stream()))
        .flatMap(each -> each)
        .distinct()
        .sorted()
        .filter(release -> drivers.stream().allMatch(driver -> driver.isModelledAt(release)))
        .toList();
  }

  /** How long the first node's NIC retries a packet on an ordinary link. */
  public long retryTimeout() {
    NodePlan plan = plans().get(0);
    return plan.drivers()
        .get(0)
        .retryTimeout(plan.askedOn(plan.nids().get(0).net()), plan.links().usual());
  }

  /** Every driver that some node has. */
  public List<Driver> drivers() {
    return plans.stream().flatMap(plan -> plan.drivers().stream()).distinct().toList();
  }

  public MemoryPlan memoryOf(int node) {
    return requireNonNull(plans.get(node).memory());
  }
}
