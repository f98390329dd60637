package lnetlab.engine.run;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.check.Checker;
import lnetlab.check.Digest;
import lnetlab.check.Operations;
import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.FixReached;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.explain.FailuresAndStalls;
import lnetlab.explain.FaultTimeline;
import lnetlab.explain.FirstDegradations;
import lnetlab.host.RunFact;
import lnetlab.io.Progress;
import lnetlab.lnd.FactClass;
import lnetlab.lnet.LnetFact;
import lnetlab.result.Counter;
import lnetlab.result.Impact;
import lnetlab.result.Latency;
import lnetlab.result.Result;
import lnetlab.result.SinkData;
import lnetlab.result.Verdict;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.OpTable;

/** Watches a run's history, in its one true order, and gives the result. */
public final class ResultCollector implements History {
  private final Checker checker;
  private final Digest digest;
  private final Counters tally = new Counters();
  private final Load load = new Load();
  private final NodeLoads nodeLoads;
  private final History[] listeners;
  private final FaultTimeline timeline = new FaultTimeline();
  private final IdleFaults idle = new IdleFaults(timeline);
  private final CommandLog commands = new CommandLog();
  private final FirstDegradations troubles = new FirstDegradations();
  private final ImportLog imports = new ImportLog();
  private final FixCounts fixes = new FixCounts();
  private final FailuresAndStalls setbacks;
  private final Map<OpId, Long> waits = new HashMap<>();
  private final boolean site;
  private final long planned;
  private Scenario scenario;
  private long facts;

  public ResultCollector(Scenario scenario, List<History> listeners) {
    this.scenario = scenario;
    checker = new Checker(scenario, true);
    digest = new Digest(scenario.nodes().size());
    setbacks = new FailuresAndStalls(scenario);
    planned = scenario.ops().isOpenEnded() ? -1 : scenario.ops().total();
    site = scenario.nodes().hasSites();
    nodeLoads = new NodeLoads(scenario);
    this.listeners = listeners.toArray(History[]::new);
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof FixReached reached) {
      fixes.add(reached);
      return;
    }
    FactClass type = FactClass.of(fact);
    facts += type.detail() ? 0 : 1;
    digest.add(time, node, fact, type);
    if (type.ofDriver()) {
      tally.addOfDriver(fact, type);
    } else {
      addAboveDrivers(time, node, fact);
    }
    if (Checker.reads(fact, type)) {
      checker.add(time, node, fact);
    }
    for (History listener : listeners) {
      listener.add(time, node, fact);
    }
  }

  @Override
  public boolean wantsDetail() {
    return Stream.of(listeners).anyMatch(History::wantsDetail);
  }

  private void addAboveDrivers(long time, int node, Fact fact) {
    tally.add(fact);
    timeline.add(time, node, fact);
    if (fact instanceof OpFact.OpEnded ended) {
      Operations.Entry state = requireNonNull(checker.operations().find(ended.op()));
      load.add(time, time - state.started(), state.size(), ended.status() == 0);
      setbacks.onEnd(time, node, ended, state.started());
      keepWait(state, time);
    } else if (fact instanceof OpFact.OpStarted started) {
      setbacks.stalls().onStart(time, node, started.op());
    } else if (fact instanceof LnetFact.Dispatched sent) {
      if (setbacks.blame().hasFaults() && isUnderWay(sent.op())) {
        setbacks.blame().onDispatched(time, sent);
      }
    } else if (fact instanceof FaultFired fired) {
      setbacks.blame().onFired(time, node, fired, isUnderWay(fired.op()));
    } else if (fact instanceof RunFact.FaultChanged edge) {
      setbacks.blame().onEdge(timeline.latest(edge.fault()));
    } else if (fact instanceof RunFact.PoweredOff) {
      setbacks.stalls().onStop(time, node);
      setbacks.deadlocks().onPowerOff(time, node);
      imports.onPowerOff(time, node, scenario);
      checker.operations().openOn(node).forEach(state -> leaveUnfinished(state, time));
    } else if (fact instanceof LnetFact.BuffersHeld held) {
      setbacks.deadlocks().add(time, node, held);
    } else if (fact instanceof RpcFact own) {
      imports.add(time, node, own);
    }
    idle.add(time, node, fact);
    commands.add(time, node, fact);
    if (site) {
      troubles.add(time, node, fact);
      nodeLoads.add(time, node, fact);
    }
  }

  private void leaveUnfinished(Operations.Entry state, long time) {
    load.addWait(time, time - state.started());
    setbacks.onUnfinished(time, state.initiator(), state.op(), state.started());
    keepWait(state, time);
  }

  private void keepWait(Operations.Entry state, long time) {
    if (checker.isListed(state.op())) {
      waits.put(state.op(), time - state.started());
    }
  }

  private boolean isUnderWay(OpId op) {
    Operations.Entry state = checker.operations().find(op);
    return state != null && state.health() == null;
  }

  /** Learns of the operations and faults that were added to a live run. */
  public void replan(Scenario longer) {
    scenario = longer;
    checker.replan(longer);
    setbacks.blame().replan(longer);
  }

  public CommandLog commands() {
    return commands;
  }

  public Checker checker() {
    return checker;
  }

  public long count(Counter counter) {
    return counter == Counter.VIOLATIONS ? checker.violationCount() : tally.count(counter);
  }

  public void report(Progress progress) {
    progress.report("Running", count(Counter.OPERATIONS), planned);
  }

  public Outcome conclude(FaultScheduler scheduler, String engine, List<Result.Jvm> processes) {
    scenario = scheduler.scenario();
    List<FaultInfo> unfired = idle.unfired(scheduler);
    List<String> warnings = new ArrayList<>(scenario.warnings());
    warnings.addAll(checker.warnings());
    warnings.addAll(idle.warnings(scheduler, unfired));
    Map<String, Long> reached = fixes.of(scenario);
    warnings.addAll(FixCounts.warnings(reached));
    Map<String, Long> counters = new LinkedHashMap<>();
    Stream.of(Counter.values()).forEach(counter -> counters.put(counter.key(), count(counter)));
    long end = endOf(scheduler);
    setbacks.stalls().finish(end);
    checker
        .operations()
        .allOpen()
        .sorted(Comparator.comparing(Operations.Entry::op))
        .forEach(state -> leaveUnfinished(state, end));
    long unfinished = count(Counter.OPERATIONS) - count(Counter.SUCCEEDED) - count(Counter.FAILED);
    Latency latency = load.latencies().asLatency();
    Result result =
        new Result(
            Result.FORMAT,
            scenario.name(),
            engine,
            scenario.seed(),
            checker.violations().isEmpty() ? Verdict.SAFE : Verdict.VIOLATED,
            Impact.of(count(Counter.FAILED) + unfinished + count(Counter.EVICTIONS), latency.max()),
            digest.value(),
            checker.violations().stream().map(violation -> describe(violation, scenario)).toList(),
            singleOperations(scenario),
            new Result.Totals(
                count(Counter.OPERATIONS),
                count(Counter.SUCCEEDED),
                count(Counter.FAILED),
                unfinished,
                Time.seconds(scheduler.lastFact())),
            counters,
            processes,
            warnings,
            List.of(),
            IntStream.range(0, scenario.commands().size())
                .mapToObj(number -> commands.describe(number, scheduler))
                .toList(),
            latency,
            Time.seconds(setbacks.longestStall()),
            setbacks.errors(),
            idle.describe(scheduler),
            setbacks.failures(scenario),
            setbacks.stalls(scenario),
            List.of(),
            new Result.Coverage(reached),
            imports.imports(scenario.nodes()),
            imports.evictions(scenario.nodes()));
    return new Outcome(
        scenario,
        result,
        List.copyOf(checker.violations()),
        unfired,
        untriggered(scheduler),
        load,
        nodeLoads,
        troubles,
        setbacks,
        facts);
  }

  /** Work that is unfinished has waited until the run was cut off, or was judged. */
  private static long endOf(FaultScheduler scheduler) {
    long end = scheduler.end() != Time.NEVER ? scheduler.end() : scheduler.auditTime();
    return end == Time.NEVER ? scheduler.lastFact() : Math.max(end, scheduler.lastFact());
  }

  private List<String> untriggered(FaultScheduler scheduler) {
    OpTable ops = scheduler.scenario().ops();
    return scheduler.unresolvedTriggers().isEmpty()
        ? List.of()
        : ops.sources().stream()
            .filter(source -> !source.entry().repeated())
            .map(source -> new OpId(source.plan().number(), 1))
            .filter(op -> checker.operations().find(op) == null)
            .map(ops::name)
            .toList();
  }

  public static Result.Finding describe(Violation violation, Scenario scenario) {
    OpTable ops = scenario.ops();
    return new Result.Finding(
        violation.kind(),
        Time.seconds(violation.time()),
        scenario.nodes().name(violation.node()),
        violation.op().isNone() ? null : ops.name(violation.op()),
        violation.culprit().isNone() ? null : ops.name(violation.culprit()),
        violation.message());
  }

  private List<Result.Operation> singleOperations(Scenario scenario) {
    return scenario.ops().sources().stream()
        .filter(source -> !source.entry().repeated())
        .map(
            source -> {
              OpId op = new OpId(source.plan().number(), 1);
              Operations.Entry state = checker.operations().find(op);
              SinkData data = state == null ? SinkData.UNTOUCHED : state.data();
              BigDecimal seconds = waits.containsKey(op) ? Time.seconds(waits.get(op)) : null;
              return state == null || state.health() == null
                  ? new Result.Operation(scenario.ops().name(op), null, data, null, seconds)
                  : new Result.Operation(
                      scenario.ops().name(op),
                      state.status(),
                      data,
                      state.health().name(),
                      seconds);
            })
        .toList();
  }

  public Load load() {
    return load;
  }
}
