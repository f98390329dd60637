package lnetlab.logs.diagnosis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import lnetlab.core.time.Time;
import lnetlab.io.Dates;
import lnetlab.io.Names;
import lnetlab.logs.DkHeader;
import lnetlab.logs.LogMessage;
import lnetlab.logs.incident.Cause;
import lnetlab.logs.incident.Incident;
import lnetlab.logs.incident.Incidents;

/** Works out what the logs could not have shown. */
final class BlindSpots {
  private static final int MOST_BUFFERS = 10_000;

  /** One CPU's ring buffer in one file. */
  private static final class Ring {
    long start = Time.NEVER;
    boolean whole;
  }

  private static final class LogFile {
    final Map<String, Ring> rings = new HashMap<>();
    boolean hasLustre;
    boolean netDebugging;
    boolean overflowed;

    /** From when on no CPU has lost lines, or 0 if none has. */
    long wholeFrom() {
      return rings.values().stream()
          .filter(ring -> !ring.whole)
          .mapToLong(ring -> ring.start)
          .max()
          .orElse(0);
    }
  }

  private final Map<String, LogFile> files = new LinkedHashMap<>();

  /** Two are enough to know that there is more than one. */
  private final Set<String> nodes = new HashSet<>();

  void take(LogMessage message) {
    LogFile file = files.computeIfAbsent(message.line().file(), unused -> new LogFile());
    if (message.level() == LogMessage.Level.FOREIGN) {
      file.overflowed |= message.text().contains("debug daemon buffer overflowed");
      return;
    }
    file.hasLustre = true;
    file.overflowed |= message.text().startsWith("debug daemon buffer overflowed");
    if (nodes.size() < 2) {
      nodes.add(message.node());
    }
    DkHeader dk = message.dk();
    if (dk != null && file.rings.size() < MOST_BUFFERS) {
      file.netDebugging |= dk.isNetDebugging();
      Ring ring = file.rings.computeIfAbsent(dk.buffer(), unused -> new Ring());
      ring.start = Math.min(ring.start, message.line().time());
      ring.whole |= dk.isFirst();
    }
  }

  /** {@code logging} has the NIDs whose own lines a driver's analysis found. */
  List<String> blindSpots(Incidents incidents, Set<String> logging) {
    List<String> spots = new ArrayList<>();
    tell(
        spots,
        file -> file.rings.isEmpty() && logging.isEmpty(),
        "is console output, so net debugging is off there. It hides repeats and, unless"
            + " printk=+neterror was set, failed connects and most drivers' timeouts. It lacks"
            + " LNet's own response timeouts, too.");
    tell(
        spots,
        file -> !file.rings.isEmpty() && !file.netDebugging,
        "has no net debugging lines. With net debugging off, a log lacks response timeouts, changes of link state"
            + " and the steps of each transfer. Turn it on with 'lctl set_param debug=+net'.");
    tell(
        spots,
        file -> file.overflowed,
        "says that the debug daemon fell behind, so the ring buffer wrapped and lines were lost."
            + " Raise debug_mb.");
    List<String> wrapped = named(file -> file.wholeFrom() > 0);
    if (!wrapped.isEmpty()) {
      spots.add(
          subject(wrapped)
              + " lacks the first lines of a CPU: the ring buffer wrapped, or this is an excerpt."
              + " Lines before "
              + Dates.toTheSecond(
                  files.values().stream().mapToLong(LogFile::wholeFrom).max().orElse(0))
              + " may be missing. Raise debug_mb, or use 'lctl debug_daemon'.");
    }
    addMissingSides(spots, incidents, logging);
    return spots;
  }

  private void addMissingSides(List<String> spots, Incidents incidents, Set<String> logging) {
    List<String> unheard =
        incidents.harmful().stream()
            .filter(incident -> incident.cause() != Cause.LOCAL_LINK_DOWN)
            .map(Incident::nid)
            .filter(Objects::nonNull)
            .filter(nid -> !incidents.owners().containsKey(nid) && !logging.contains(nid))
            .distinct()
            .toList();
    if (!unheard.isEmpty()) {
      spots.add(
          "One side is missing: no log here is known to be that of " + Names.some(unheard) + ".");
    } else if (nodes.size() < 2 && logging.isEmpty()) {
      spots.add(
          "One side is missing: this is the log of one node, and its peers may have seen more.");
    }
  }

  private void tell(List<String> spots, Predicate<LogFile> which, String predicate) {
    List<String> names = named(which);
    if (!names.isEmpty()) {
      spots.add(subject(names) + " " + predicate);
    }
  }

  private List<String> named(Predicate<LogFile> which) {
    return files.entrySet().stream()
        .filter(file -> file.getValue().hasLustre && which.test(file.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private String subject(List<String> names) {
    if (names.size() == named(file -> true).size()) {
      return names.size() == 1 ? "The log" : "Each log";
    }
    return (names.size() == 1 ? "The log " : "Each of ") + Names.some(names);
  }
}
