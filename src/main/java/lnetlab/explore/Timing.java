package lnetlab.explore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import lnetlab.input.Document;
import lnetlab.input.Names;
import lnetlab.scenario.MomentSlot;
import lnetlab.scenario.OpEvent;
import lnetlab.time.Time;

/** A place in a scenario file that holds a time or a trigger. */
record Timing(String list, int index, String key, int moment) {
  private static final int EVENTS_TRIED = 8;

  static List<Timing> allIn(Document document) {
    Map<String, Object> root = document.tree();
    List<Timing> timings = new ArrayList<>();
    for (int i = 0; i < Document.listAt(root, "workload").size(); i++) {
      timings.add(new Timing("workload", i, "at", MomentSlot.OP_AT.of(i)));
    }
    for (int i = 0; i < Document.listAt(root, "faults").size(); i++) {
      timings.addAll(
          List.of(
              new Timing("faults", i, "at", MomentSlot.FAULT_AT.of(i)),
              new Timing("faults", i, "until", MomentSlot.FAULT_UNTIL.of(i)),
              new Timing("faults", i, "arrive_at", MomentSlot.FAULT_RELEASE.of(i)),
              new Timing("faults", i, "fail_at", MomentSlot.FAULT_RELEASE.of(i))));
    }
    return timings.stream().filter(timing -> timing.holder(root).containsKey(timing.key)).toList();
  }

  /** The same run with the time that each trigger came to in its place. */
  static Document pinned(Replay replay) {
    List<Timing> timings = allIn(replay.document());
    return replay
        .document()
        .edit(
            root ->
                timings.stream()
                    .filter(timing -> replay.moments().isKnown(timing.moment))
                    .forEach(
                        timing ->
                            timing
                                .holder(root)
                                .put(
                                    timing.key,
                                    Time.format(replay.moments().timeOf(timing.moment)))));
  }

  /**
   * Other ways to say roughly the same time, plainest first: a recent event alone, then an event
   * and a round delay, and last an event and the exact delay, which changes nothing.
   */
  List<Object> spellings(Replay replay) {
    long time = replay.moments().timeOf(moment);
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

  private static Map<String, Object> trigger(Replay replay, OpEvent.Occurrence event, long plus) {
    return Document.map(
        "op",
        replay.scenario().ops().name(event.op()),
        "event",
        Names.of(event.event()),
        "plus",
        plus == 0 ? null : Time.format(plus));
  }
}
