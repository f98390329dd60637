package lnetlab.logs.diagnosis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.logs.LogLine;
import lnetlab.logs.LogMessage;
import lnetlab.logs.LogPrefix;
import lnetlab.logs.Timestamps;
import org.jspecify.annotations.Nullable;

/** Makes one finding of each failed assertion, its LBUG and its stack trace. */
final class Halts {
  static final int MOST_HALTS = 500;

  private static final int MOST_LINES = 60;
  private static final int MOST_CALLERS = 5;
  private static final int LONGEST_ASSERTION = 200;

  /** A halt's lines lie this close to each other, with those of other threads in between. */
  private static final int REACH = 50;

  private static final Pattern THREAD = Pattern.compile("(?<!\\d)[1-9]\\d{0,9}:\\d{1,10}:$");
  private static final Pattern LBUG = Pattern.compile("LBUG(?: |$)");
  private static final Pattern FRAME =
      Pattern.compile("(\\? )?(?<![\\w.])(\\w{1,99})[\\w.]{0,20}\\+0x\\p{XDigit}{1,8}/0x");
  private static final Pattern HALTING =
      Pattern.compile(
          "libcfs_call_trace|lbug_with_loc|dump_stack\\w*|panic|libcfs_debug_dumpstack");

  private static final class Halt {
    final LogMessage first;
    final List<LogLine> lines = new ArrayList<>();
    final Set<String> callers = new LinkedHashSet<>();
    @Nullable String assertion;

    /** The number of the error that its function logged just before, or 0. */
    long explanation;

    int sinceLast;
    boolean panicked;

    Halt(LogMessage first) {
      this.first = first;
    }

    void add(LogMessage message) {
      sinceLast = 0;
      if (lines.size() < MOST_LINES) {
        lines.add(message.line());
      }
    }

    /** syslogd repeats these lines on every terminal, and other threads may hit them too. */
    boolean includes(LogMessage message) {
      return !panicked
          && first.function().equals(message.function())
          && Math.abs(first.line().time() - message.line().time()) < Time.MINUTE;
    }
  }

  private final List<Halt> halts = new ArrayList<>();
  private final Map<String, Halt> open = new HashMap<>();
  private final Map<String, LogMessage> lastErrors = new HashMap<>();
  private boolean overflowed;

  /** Whether the message is part of a halt. */
  boolean take(LogMessage message) {
    String text = message.text();
    Halt halt = open.get(message.node());
    boolean asserts = text.startsWith("ASSERTION(");
    if (asserts
        || (text.startsWith("LBUG")
            && message.level() != LogMessage.Level.FOREIGN
            && LBUG.matcher(text).lookingAt())) {
      Halt own = halt != null && halt.includes(message) ? halt : begin(message);
      own.assertion = own.assertion == null && asserts ? text : own.assertion;
      own.add(message);
      return true;
    }
    if (message.level() == LogMessage.Level.FOREIGN
        && text.endsWith("Kernel panic - not syncing: LBUG")) {
      Halt own = halt != null ? halt : begin(message);
      own.panicked = true;
      own.add(message);
      return true;
    }
    if (message.level() != LogMessage.Level.FOREIGN && message.level() != LogMessage.Level.DEBUG) {
      if (lastErrors.size() > MOST_HALTS) {
        lastErrors.clear();
      }
      lastErrors.put(message.function(), message);
    }
    return halt != null && takeTrace(halt, message);
  }

  private Halt begin(LogMessage message) {
    Halt halt = new Halt(message);
    LogMessage before = lastErrors.remove(message.function());
    halt.explanation = before == null ? 0 : before.line().number();
    overflowed |= halts.size() == MOST_HALTS;
    if (!overflowed) {
      halts.add(halt);
      open.put(message.node(), halt);
    }
    return halt;
  }

  private boolean takeTrace(Halt halt, LogMessage message) {
    String text = message.text();
    Matcher frame = FRAME.matcher(text);
    boolean isFrame = text.contains("+0x") && frame.find();
    if (isFrame || text.contains("Call Trace") || text.contains(", comm: ")) {
      halt.add(message);
      if (isFrame
          && frame.group(1) == null
          && halt.callers.size() < MOST_CALLERS
          && !HALTING.matcher(frame.group(2)).matches()) {
        halt.callers.add(frame.group(2));
      }
      return true;
    }
    if (++halt.sinceLast > REACH) {
      open.remove(message.node());
    }
    return message.text().startsWith("dumping log to");
  }

  boolean overflowed() {
    return overflowed;
  }

  /** The drivers' findings and the halts. One that a driver has explained only adds its lines. */
  List<LogFinding> mergedWith(List<LogFinding> ofDrivers) {
    List<LogFinding> all = new ArrayList<>(ofDrivers);
    for (Halt halt : halts) {
      int same =
          IntStream.range(0, all.size())
              .filter(index -> all.get(index).kind().equals(LogFinding.LBUG))
              .filter(index -> all.get(index).lines().stream().anyMatch(line -> isOf(halt, line)))
              .findFirst()
              .orElse(-1);
      if (same < 0) {
        all.add(findingOf(halt));
      } else {
        all.set(same, all.get(same).alsoCiting(halt.lines));
      }
    }
    return all;
  }

  /**
   * The line that explains the halt, or one that its first repeats, as syslogd does with no host.
   */
  private static boolean isOf(Halt halt, LogLine line) {
    LogLine first = halt.first.line();
    LogPrefix parts =
        line.text().contains(halt.first.function()) ? LogPrefix.open(line.text()) : null;
    if (parts == null || !parts.function().equals(halt.first.function())) {
      return false;
    }
    if (line.file().equals(first.file()) && line.number() == halt.explanation) {
      return true;
    }
    boolean isBroadcast =
        halt.first.node().equals(first.file())
            && Math.abs(line.time() - first.time()) < Time.MINUTE;
    if (line.file().equals(first.file()) && !isBroadcast) {
      return false;
    }
    return parts.text().equals(halt.first.text())
        && THREAD
            .matcher(parts.prefix())
            .results()
            .anyMatch(thread -> halt.first.parts().prefix().endsWith(thread.group()));
  }

  private static LogFinding findingOf(Halt halt) {
    LogMessage first = halt.first;
    String assertion = halt.assertion == null ? "" : ": " + halt.assertion.replaceFirst(":$", "");
    return new LogFinding(
        LogFinding.LBUG,
        LogFinding.Confidence.PROVEN,
        null,
        first.line().time(),
        "an LBUG"
            + (first.function().isEmpty() ? "" : " in " + first.function())
            + (first.node().equals(first.line().file()) ? "" : " on " + first.node())
            + (first.clock() == Timestamps.Clock.NONE
                ? ""
                : " at " + Units.formatStamp(first.line().time()))
            + Names.printable(
                assertion.substring(0, Math.min(LONGEST_ASSERTION, assertion.length()))),
        "Lustre says so itself, and halts the thread or the node."
            + (halt.callers.isEmpty()
                ? ""
                : " The stack has " + String.join(", called by ", halt.callers) + ".")
            + " Search Lustre's tracker for the function and the assertion, and keep the crash dump.",
        halt.lines);
  }
}
