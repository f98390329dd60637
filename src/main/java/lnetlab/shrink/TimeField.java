package lnetlab.shrink;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.TimeKey;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.spec.When;

/**
 * A place in a scenario file that holds a time or a trigger.
 *
 * @param start whether something starts then, and so might as well start at 0
 * @param setter puts another time there
 */
record TimeField(int slot, boolean start, BiConsumer<ScenarioFile.Draft, When> setter) {
  private static final int EVENTS_TRIED = 8;

  static List<TimeField> allIn(ScenarioFile file) {
    List<TimeField> fields = new ArrayList<>();
    IntStream.range(0, file.workload().size())
        .filter(i -> file.workload().get(i).at() != null)
        .forEach(
            i ->
                fields.add(
                    new TimeField(
                        TimeSlot.OP_AT.of(i),
                        true,
                        (draft, when) ->
                            draft.workload.set(i, draft.workload.get(i).startingAt(when)))));
    IntStream.range(0, file.commands().size())
        .filter(i -> file.commands().get(i).at() != null)
        .forEach(
            i ->
                fields.add(
                    new TimeField(
                        TimeSlot.ofCommand(i),
                        true,
                        (draft, when) ->
                            draft.commands.set(i, draft.commands.get(i).startingAt(when)))));
    IntStream.range(0, file.faults().size())
        .forEach(
            i ->
                file.faults()
                    .get(i)
                    .times()
                    .keySet()
                    .forEach(
                        key ->
                            fields.add(
                                new TimeField(
                                    key.slot().of(i),
                                    key.equals(TimeKey.AT),
                                    (draft, when) ->
                                        draft.faults.set(
                                            i, draft.faults.get(i).with(key, when))))));
    return fields;
  }

  /** The same run with the time that each trigger came to in its place. */
  static ScenarioFile pinned(TrialRun replay) {
    NamedTimes times = replay.namedTimes();
    return replay
        .file()
        .edit(
            draft ->
                allIn(replay.file()).stream()
                    .filter(field -> times.isKnown(field.slot))
                    .forEach(
                        field -> field.setter.accept(draft, When.at(times.timeOf(field.slot)))));
  }

  /** The same run with fixed times, all of them that much later. */
  static ScenarioFile delayed(TrialRun replay, long by) {
    NamedTimes times = replay.namedTimes();
    When start = When.at(0);
    ScenarioFile spelt =
        replay
            .file()
            .edit(
                draft -> {
                  draft.workload.replaceAll(each -> each.startingAt(start));
                  draft.commands.replaceAll(each -> each.startingAt(start));
                  draft.faults.replaceAll(each -> each.with(TimeKey.AT, start));
                });
    return spelt.edit(
        draft ->
            allIn(spelt).stream()
                .filter(field -> times.isKnown(field.slot))
                .forEach(
                    field -> field.setter.accept(draft, When.at(times.timeOf(field.slot) + by))));
  }

  /**
   * Other ways to say roughly the same time, plainest first: a recent event alone, then an event
   * and a round delay, and last an event and the exact delay, which changes nothing.
   */
  List<When> spellings(TrialRun replay) {
    long time = replay.namedTimes().timeOf(slot);
    long lookahead = replay.scenario().fabric().links().leastLatency();
    if (time == 0 || time == Time.NEVER) {
      return List.of();
    }
    List<Map.Entry<OpEvent.Occurrence, Long>> recent =
        new ArrayList<>(
            replay.occurrences().entrySet().stream()
                .filter(event -> event.getValue() <= time && !event.getKey().op().isNone())
                .toList());
    Collections.reverse(recent);
    List<When> spellings = new ArrayList<>(start ? List.of(When.at(0)) : List.of());
    recent.stream()
        .limit(EVENTS_TRIED)
        .forEach(event -> spellings.add(trigger(replay, event.getKey(), 0)));
    for (long unit : new long[] {Time.SECOND, Time.MICROSECOND, 1}) {
      recent.stream()
          .filter(event -> time - event.getValue() >= Math.max(unit, lookahead))
          .limit(2)
          .forEach(
              event -> {
                long plus = time - event.getValue();
                LongStream.of(plus / unit * unit, (plus + unit - 1) / unit * unit)
                    .distinct()
                    .forEach(rounded -> spellings.add(trigger(replay, event.getKey(), rounded)));
              });
    }
    spellings.add(When.at(time - time % Time.MICROSECOND + Time.MICROSECOND));
    return spellings;
  }

  /** Round times near this one, the roundest first. */
  List<When> roundings(TrialRun replay) {
    long time = replay.namedTimes().timeOf(slot);
    return time == Time.NEVER
        ? List.of()
        : LongStream.of(10 * Time.SECOND, Time.SECOND, Time.MILLISECOND, Time.MICROSECOND)
            .flatMap(unit -> LongStream.of(time / unit * unit, (time + unit - 1) / unit * unit))
            .distinct()
            .<When>mapToObj(When::at)
            .toList();
  }

  ScenarioFile set(ScenarioFile file, When when) {
    return file.edit(draft -> setter.accept(draft, when));
  }

  private static When trigger(TrialRun replay, OpEvent.Occurrence event, long plus) {
    return new When.After(
        replay.scenario().ops().name(event.op()), event.event(), plus == 0 ? null : plus);
  }
}
