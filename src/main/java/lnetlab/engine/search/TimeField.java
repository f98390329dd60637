package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import lnetlab.core.time.Time;
import lnetlab.io.Document;
import lnetlab.io.Names;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.TimeSlot;

/** A place in a scenario file that holds a time or a trigger. */
record TimeField(String list, int index, String key, int slot) {
  private static final int EVENTS_TRIED = 8;

  static List<TimeField> allIn(Document document) {
    Map<String, Object> root = document.tree();
    List<TimeField> timings = new ArrayList<>();
    for (int i = 0; i < Document.listAt(root, "workload").size(); i++) {
      timings.add(new TimeField("workload", i, "at", TimeSlot.OP_AT.of(i)));
    }
    for (int i = 0; i < Document.listAt(root, "faults").size(); i++) {
      timings.addAll(
          List.of(
              new TimeField("faults", i, "at", TimeSlot.FAULT_AT.of(i)),
              new TimeField("faults", i, "until", TimeSlot.FAULT_UNTIL.of(i)),
              new TimeField("faults", i, "arrive_at", TimeSlot.FAULT_RELEASE.of(i)),
              new TimeField("faults", i, "fail_at", TimeSlot.FAULT_RELEASE.of(i))));
    }
    return timings.stream().filter(timing -> timing.holder(root).containsKey(timing.key)).toList();
  }

  /** The same run with the time that each trigger came to in its place. */
  static Document pinned(TrialRun replay) {
    List<TimeField> timings = allIn(replay.document());
    return replay
        .document()
        .edit(
            root ->
                timings.stream()
                    .filter(timing -> replay.namedTimes().isKnown(timing.slot))
                    .forEach(
                        timing ->
                            timing
                                .holder(root)
                                .put(
                                    timing.key,
                                    Time.format(replay.namedTimes().timeOf(timing.slot)))));
  }

  /**
   * Other ways to say roughly the same time, plainest first: a recent event alone, then an event
   * and a round delay, and last an event and the exact delay, which changes nothing.
   */
  List<Object> spellings(TrialRun replay) {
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
    List<Object> spellings =
        new ArrayList<>(list.equals("workload") || key.equals("at") ? List.of("0s") : List.of());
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
    spellings.add(Time.format(time - time % Time.MICROSECOND + Time.MICROSECOND));
    return spellings;
  }

  Document set(Document document, Object value) {
    return document.edit(root -> holder(root).put(key, value));
  }

  private Map<String, Object> holder(Map<String, Object> root) {
    return Document.asMap(Document.listAt(root, list).get(index));
  }

  private static Map<String, Object> trigger(TrialRun replay, OpEvent.Occurrence event, long plus) {
    return Document.map(
        "op",
        replay.scenario().ops().name(event.op()),
        "event",
        Names.of(event.event()),
        "plus",
        plus == 0 ? null : Time.format(plus));
  }
}
