package lnetlab.logs.incident;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.logs.LogMessage;
import org.jspecify.annotations.Nullable;

/** Recognises messages, and counts them in a bounded amount of memory. */
public final class Sightings {
  /** Past this, a new pair of node and NID is counted without either. */
  public static final int MOST_TALLIES = 100_000;

  static final String OTHER_NODES = "other nodes";

  static final Symptom UNKNOWN_ERROR =
      Symptom.echo(Cause.OTHER, "an error that lnetlab does not know was logged");

  private static final Pattern SKIPPED = Pattern.compile("Skipped(\\d{1,9})previoussimilarmessage");

  /** The console holds back the repeats of each place in the source apart. */
  private record CallSite(String node, String function) {}

  /** Repeats whose message was cut off the top of the log. */
  private record Orphan(LogMessage message, long count) {}

  private final List<Symptom> symptoms;
  private final Map<String, List<Symptom>> debugged = new HashMap<>();
  private final Map<SymptomCount.Key, SymptomCount> tallies = new LinkedHashMap<>();
  private final Map<String, String> owners = new HashMap<>();
  private final Map<CallSite, List<SymptomCount>> latest = new HashMap<>();
  private final Map<CallSite, Orphan> orphans = new LinkedHashMap<>();

  /** The first symptom that fits a message is taken. */
  public Sightings(List<Symptom> symptoms) {
    this.symptoms = symptoms;
  }

  /** Whether it was recognised, or is an error. */
  public boolean take(LogMessage message) {
    List<Symptom> candidates = candidatesFor(message);
    if (candidates.isEmpty()) {
      return false;
    }
    String text = Template.compact(message.text());
    Matcher skipped = SKIPPED.matcher(text);
    if (skipped.lookingAt()) {
      repeat(message, Long.parseLong(skipped.group(1)));
      return true;
    }
    for (Symptom symptom : candidates) {
      Template.Match match = symptom.match(text);
      if (match != null) {
        count(message, symptom, match);
        return true;
      }
    }
    if (message.level() == LogMessage.Level.ERROR) {
      List<String> named = Template.nidsIn(message.text()).stream().limit(1).toList();
      count(message, UNKNOWN_ERROR, new Template.Match(named, null, null));
      return true;
    }
    if (message.level() == LogMessage.Level.NOTICE) {
      remember(message, List.of());
    }
    return false;
  }

  /** A message that was copied without even its tag is still known, if it names a NID. */
  private List<Symptom> candidatesFor(LogMessage message) {
    return switch (message.level()) {
      case FOREIGN ->
          message.text().contains("@") && !message.text().startsWith("#") ? symptoms : List.of();
      case DEBUG -> debuggedBy(message.function());
      case NOTICE, ERROR -> symptoms;
    };
  }

  private List<Symptom> debuggedBy(String function) {
    if (debugged.size() > MOST_TALLIES) {
      debugged.clear();
    }
    return debugged.computeIfAbsent(
        function, unused -> symptoms.stream().filter(each -> each.isDebuggedBy(function)).toList());
  }

  private void count(LogMessage message, Symptom symptom, Template.Match match) {
    if (match.own() != null && owners.size() < MOST_TALLIES) {
      owners.putIfAbsent(match.own(), message.node());
    }
    List<SymptomCount> counted = new ArrayList<>();
    if (symptom.weight() != Symptom.Weight.HARMLESS) {
      if (match.blamed().isEmpty()) {
        counted.add(tallyOf(message, symptom, match.own(), match.own() != null, match.farNet()));
      }
      match
          .blamed()
          .forEach(nid -> counted.add(tallyOf(message, symptom, nid, false, match.farNet())));
    }
    Orphan orphan = orphans.remove(new CallSite(message.node(), message.function()));
    counted.removeIf(tally -> !tally.add(message, 1));
    if (orphan != null && !counted.isEmpty()) {
      counted.get(0).count += orphan.count();
    }
    remember(message, counted);
  }

  private void remember(LogMessage message, List<SymptomCount> counted) {
    if (latest.size() > MOST_TALLIES) {
      latest.clear();
    }
    latest.put(new CallSite(message.node(), message.function()), counted);
  }

  private SymptomCount tallyOf(
      LogMessage message,
      Symptom symptom,
      @Nullable String subject,
      boolean own,
      @Nullable String farNet) {
    String function = symptom.equals(UNKNOWN_ERROR) ? message.function() : "";
    SymptomCount.Key key =
        new SymptomCount.Key(symptom, message.node(), subject, own, farNet, function);
    if (tallies.size() >= MOST_TALLIES && !tallies.containsKey(key)) {
      key = new SymptomCount.Key(symptom, OTHER_NODES, null, false, null, "");
    }
    return tallies.computeIfAbsent(key, SymptomCount::new);
  }

  private void repeat(LogMessage message, long times) {
    CallSite site = new CallSite(message.node(), message.function());
    List<SymptomCount> before = latest.get(site);
    if (before != null) {
      before.stream().limit(1).forEach(tally -> tally.count += times);
    } else if (orphans.size() < MOST_TALLIES) {
      orphans.merge(
          site,
          new Orphan(message, times),
          (one, two) -> new Orphan(one.message(), one.count() + times));
    }
  }

  /** Whether there were too many nodes and NIDs to keep them all apart. */
  public boolean overflowed() {
    return tallies.size() > MOST_TALLIES;
  }

  /** Ends the counting. */
  public Incidents incidents() {
    for (Orphan orphan : orphans.values()) {
      if (orphan.message().level() == LogMessage.Level.ERROR) {
        tallyOf(orphan.message(), UNKNOWN_ERROR, null, false, null)
            .add(orphan.message(), orphan.count());
      }
    }
    orphans.clear();
    return new Grouping(List.copyOf(tallies.values()), owners).incidents();
  }
}
