package lnetlab.engine.live;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lnetlab.core.address.OpId;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Span;
import lnetlab.core.time.Time;
import lnetlab.io.BadInput;
import lnetlab.io.Document;
import lnetlab.io.Units;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.Trigger;

/**
 * The scenario of a live cluster, which grows with each change. A change may touch only the future,
 * so that a run of the final scenario has the same past. One that is refused changes nothing.
 */
final class Recording {
  static final String FILE = "recording.yaml";

  private static final List<String> TIME_KEYS =
      List.of("at", "until", "stop", "arrive_at", "fail_at");

  /** The number of the last operation that each stream has started. */
  private final Map<Integer, Integer> started = new HashMap<>();

  private Scenario scenario;

  Recording(Scenario original) {
    Map<String, Object> tree = original.withChaosWrittenOut().tree();
    tree.remove("expect");
    tree.put("name", original.name());
    scenario = Scenario.of(Document.of(FILE, tree));
  }

  Scenario scenario() {
    return scenario;
  }

  void noteStarted(OpId op) {
    started.merge(op.stream(), op.ordinal(), Math::max);
  }

  /** Adds an item to a list, such as {@code faults}. It begins now, unless it says later. */
  Scenario append(String list, Map<String, Object> item, long now) {
    Map<String, Object> timed = new LinkedHashMap<>(item);
    timed.putIfAbsent("at", Time.format(now));
    for (String key : TIME_KEYS) {
      if (timed.get(key) instanceof String text) {
        timed.put(key, Time.format(futureTime(key, text, now)));
      }
    }
    Scenario longer = withItem(list, timed);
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

  private Scenario withItem(String list, Map<String, Object> item) {
    try {
      return Scenario.of(scenario.document().edit(root -> Document.listAt(root, list).add(item)));
    } catch (BadInput bad) {
      // The user wrote one entry, and knows nothing of its place in the recording.
      throw new BadInput(
          String.valueOf(bad.getMessage())
              .replaceAll("(?m)^" + FILE + ": " + list + "\\.\\d+(\\.|: )", ""));
    }
  }

  private static long futureTime(String key, String text, long now) {
    long time;
    try {
      time = text.startsWith("+") ? now + Units.duration(text.substring(1)) : Units.duration(text);
    } catch (IllegalArgumentException bad) {
      throw new BadInput(key + ": " + bad.getMessage());
    }
    if (time < now) {
      throw new BadInput(
          key
              + ": "
              + Time.format(time)
              + " is past, since it is now "
              + Time.format(now)
              + "; a time such as +10s counts from now");
    }
    return time;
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
    return append("faults", Document.map("kind", "power-off", "node", node), at);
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
    scenario =
        Scenario.of(
            scenario
                .document()
                .edit(
                    root -> {
                      Map<String, Object> fault =
                          Document.asMap(Document.listAt(root, "faults").get(number));
                      boolean open =
                          !fault.containsKey("until") && namedTimes.timeOf(span.at()) < now;
                      fault.put(open ? "until" : "stop", Time.format(now));
                    }));
    return scenario;
  }

  static boolean isOver(Span span, long now, NamedTimes namedTimes) {
    return now >= namedTimes.timeOf(span.stop())
        || (span.every() == 0 && now >= namedTimes.timeOf(span.until()));
  }

  /** The scenario that replays everything before this time. */
  Document endingAt(long time) {
    return scenario.document().edit(root -> root.put("until", Time.format(time)));
  }
}
