package lnetlab.engine.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import lnetlab.core.address.OpId;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Span;
import lnetlab.core.time.Time;
import lnetlab.io.BadInput;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.PowerOff;
import lnetlab.scenario.fault.Rewrite;
import lnetlab.scenario.fault.TimeKey;
import lnetlab.scenario.fault.Timing;
import lnetlab.scenario.plan.Trigger;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.ExpectSpec;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Origin;
import org.jspecify.annotations.Nullable;

/**
 * The scenario of a live cluster, which grows with each change. A change may touch only the future,
 * so that a run of the final scenario has the same past. One that is refused changes nothing.
 */
final class Recording {
  static final String FILE = "recording.yaml";

  /** The number of the last operation that each stream has started. */
  private final Map<Integer, Integer> started = new HashMap<>();

  private final Origin origin;
  private Scenario scenario;

  Recording(Scenario original) {
    ScenarioFile file =
        original
            .withChaosWrittenOut()
            .edit(
                draft -> {
                  draft.expect = null;
                  draft.name = original.name();
                });
    origin = Origin.named(FILE).with(original.origin().userKeys());
    scenario = compile(file);
  }

  /** It reads what would be written, so that a recording always replays. */
  private Scenario compile(ScenarioFile file) {
    return Scenario.of(file.toDocument(origin));
  }

  Scenario scenario() {
    return scenario;
  }

  void noteStarted(OpId op) {
    started.merge(op.stream(), op.ordinal(), Math::max);
  }

  /** Adds an entry to the workload. Like all that is added, it begins now, unless it says later. */
  Scenario append(OperationSpec entry, long now) {
    return append(
        draft -> draft.workload.add(entry.unmounted().startingAt(start(entry.at(), now))));
  }

  Scenario append(CommandEntry entry, long now) {
    if (Boolean.TRUE.equals(entry.atBoot())) {
      throw new BadInput("at_boot: the first boot is past");
    }
    return append(draft -> draft.commands.add(entry.startingAt(start(entry.at(), now))));
  }

  Scenario append(Fault fault, long now) {
    Rewrite timed =
        Rewrite.ofTimes(
            (key, when) ->
                key.equals(TimeKey.AT)
                    ? start(when, now)
                    : when == null ? null : future(key.name(), when, now));
    return append(draft -> draft.faults.add(fault.rewritten(timed)));
  }

  private Scenario append(Consumer<ScenarioFile.Draft> addition) {
    Scenario longer = withItem(scenario.file().edit(addition));
    Set<Integer> known =
        scenario.triggers().stream().map(Trigger::slot).collect(Collectors.toSet());
    for (Trigger trigger : longer.triggers()) {
      if (!known.contains(trigger.slot()) && hasStarted(trigger.op())) {
        throw new BadInput(
            "a trigger must name an operation that has not started yet; give a time, such as +10s");
      }
    }
    scenario = longer;
    return scenario;
  }

  private Scenario withItem(ScenarioFile file) {
    try {
      return compile(file);
    } catch (BadInput bad) {
      // The user wrote one entry, and knows nothing of its place in the recording.
      throw new BadInput(
          String.valueOf(bad.getMessage())
              .replaceAll("(?m)^" + FILE + ": (workload|commands|faults)(\\.\\d+)?(\\.|: )", ""));
    }
  }

  private static When start(@Nullable When when, long now) {
    return when == null ? When.at(now) : future("at", when, now);
  }

  private static When future(String key, When when, long now) {
    if (!(when instanceof When.At given)) {
      return when;
    }
    long time = given.time() + (given.relative() ? now : 0);
    if (time < now) {
      throw new BadInput(
          key
              + ": "
              + Time.format(time)
              + " is past, since it is now "
              + Time.format(now)
              + "; a time such as +10s counts from now");
    }
    return When.at(time);
  }

  private boolean hasStarted(OpSelector selector) {
    return started.entrySet().stream()
        .anyMatch(
            stream ->
                stream.getKey() >= selector.firstStream()
                    && stream.getKey() - selector.firstStream() < selector.streams()
                    && stream.getValue() >= selector.ordinal());
  }

  Scenario powerOff(String node, long at) {
    return append(new PowerOff(List.of(node), null, Timing.ALWAYS), at);
  }

  /** Ends a fault for good. What it already holds keeps its time, which the past depends on. */
  Scenario clear(int number, long now, NamedTimes namedTimes) {
    if (number < 0 || number >= scenario.faults().size()) {
      throw new BadInput("there is no fault " + number + "; 'lnetlab ctl status' lists them");
    }
    Span span = scenario.faults().get(number).span();
    if (isOver(span, now, namedTimes)) {
      throw new BadInput("fault " + number + " is over already");
    }
    Fault fault = scenario.faults().get(number).fault();
    boolean open = fault.timing().until() == null && namedTimes.timeOf(span.at()) < now;
    scenario =
        scenario.edit(
            draft ->
                draft.faults.set(
                    number, fault.with(open ? TimeKey.UNTIL : TimeKey.STOP, When.at(now))));
    return scenario;
  }

  static boolean isOver(Span span, long now, NamedTimes namedTimes) {
    return now >= namedTimes.timeOf(span.stop())
        || (span.every() == 0 && now >= namedTimes.timeOf(span.until()));
  }

  /** The scenario that replays everything before this time. */
  ScenarioFile endingAt(long time) {
    return scenario.file().edit(draft -> draft.until = When.at(time));
  }

  /**
   * The text of that scenario. If nothing has started yet it expects so, or a run would refuse it.
   */
  String textUpTo(long time) {
    boolean idle = started.isEmpty() && !scenario.file().workload().isEmpty();
    return scenario.toYaml(
        endingAt(time).edit(draft -> draft.expect = idle ? ExpectSpec.NO_OPERATIONS : null));
  }
}
