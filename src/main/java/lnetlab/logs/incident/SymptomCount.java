package lnetlab.logs.incident;

import java.util.ArrayList;
import java.util.List;
import lnetlab.logs.LogLine;
import lnetlab.logs.LogMessage;
import lnetlab.logs.Timestamps;
import org.jspecify.annotations.Nullable;

/** How often one node logged one symptom about one NID. */
final class SymptomCount {
  private static final int LINES_KEPT = 3;

  /**
   * What is counted together.
   *
   * @param subject a NID or only its address, if the message names one
   * @param own whether the subject belongs to the node that logs
   * @param farNet the net behind the router
   * @param function the source of a message that is not known, and else empty
   * @param target the one that it is about, where that matters, and else empty
   */
  record Key(
      Symptom symptom,
      String node,
      @Nullable String subject,
      boolean own,
      @Nullable String farNet,
      String function,
      String target) {}

  final Key key;
  final List<LogLine> lines = new ArrayList<>();
  Period span = Period.UNKNOWN;
  long count;

  SymptomCount(Key key) {
    this.key = key;
  }

  /** False for a line that an overlapping file of the same host has already given. */
  boolean add(LogMessage message, long times) {
    LogLine line = message.line();
    Period instant =
        message.clock() == Timestamps.Clock.NONE ? Period.UNKNOWN : Period.at(line.time());
    if (!lines.isEmpty()
        && !lines.get(lines.size() - 1).file().equals(line.file())
        && span.isKnown()
        && span.with(instant).equals(span)) {
      return false;
    }
    count += times;
    span = span.with(instant);
    if (lines.size() == LINES_KEPT) {
      lines.remove(LINES_KEPT - 1);
    }
    lines.add(line);
    return true;
  }

  boolean is(Symptom.Weight weight) {
    return symptom().weight() == weight;
  }

  Symptom symptom() {
    return key.symptom();
  }

  String node() {
    return key.node();
  }
}
