package lnetlab.logs.incident;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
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

  /** The console does not tell a warning from news, so its words must. */
  private static final Pattern ALARMING =
      Pattern.compile(
          "(?i)\\b(rc ?[=:]? ?-\\d|fail(ed|ure|s|ing)?\\b(?!_)|errors?\\b(?!=)|timed out|cannot|can't|couldn't|unable|refus|den(ied|ying)|abort|corrupt|hung\\b|stuck)");

  private static final Pattern TARGET = Pattern.compile("\\w{1,8}-(?:OST|MDT)\\p{XDigit}{4}|MGC");

  private static final Pattern SKIPPED = Pattern.compile("Skipped(\\d{1,9})previoussimilarmessage");

  /** The console holds back the repeats of each place in the source apart. */
  private record CallSite(String node, String function) {}

  /** Repeats whose message was cut off the top of the log. */
  private record Orphan(LogMessage message, long count) {}

  private final List<Symptom> symptoms;
  private final List<Symptom> foreign;
  private final List<Symptom> ofLustre;
  private final CommonClock clock = new CommonClock();

  /** The nodes whose Lustre has logged trouble. */
  private final Set<String> troubled = new HashSet<>();

  /** By node, the links that went down before that. */
  private final Map<String, Set<SymptomCount.Key>> earlyLinks = new HashMap<>();

  private long unknown;
  private final Map<String, List<Symptom>> debugged = new HashMap<>();
  private final Map<SymptomCount.Key, SymptomCount> tallies = new LinkedHashMap<>();
  private final Map<String, String> owners = new HashMap<>();
  private final Map<CallSite, List<SymptomCount>> latest = new HashMap<>();
  private final Map<CallSite, Orphan> orphans = new LinkedHashMap<>();

  /** The first symptom that fits a message is taken. */
  public Sightings(List<Symptom> symptoms) {
    this.symptoms = symptoms;
    foreign = symptoms.stream().filter(each -> each.is(Symptom.Trait.FOREIGN)).toList();
    ofLustre = symptoms.stream().filter(each -> !each.is(Symptom.Trait.FOREIGN)).toList();
  }

  /** Whether it is Lustre's and was recognised, or is an error. */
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
        clock.take(message, text);
        count(message, symptom, match);
        return !symptom.is(Symptom.Trait.FOREIGN)
            || (symptom.cause() != Cause.OTHER && symptom.weight() != Symptom.Weight.CONTEXT)
            || text.contains("mount.lustre");
      }
    }
    if (message.level() == LogMessage.Level.ERROR
        || (message.level() == LogMessage.Level.NOTICE
            && ALARMING.matcher(message.text()).find())) {
      unknown++;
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
          message.text().startsWith("#")
              ? List.of()
              : message.text().contains("@") ? symptoms : foreign;
      case DEBUG -> debuggedBy(message.function());
      case NOTICE, ERROR -> ofLustre;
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
    if (symptom.weight() == Symptom.Weight.USUAL
        && match.own() != null
        && !troubled.contains(message.node())) {
      // Links come and go while a node boots, and LNet has started only now.
      requireNonNullElse(earlyLinks.remove(message.node()), Set.<SymptomCount.Key>of())
          .forEach(tallies::remove);
    } else if (symptom.weight() != Symptom.Weight.USUAL) {
      if (match.blamed().isEmpty()) {
        counted.add(tallyOf(message, symptom, match.own(), match.own() != null, match.farNet()));
      }
      match
          .blamed()
          .forEach(nid -> counted.add(tallyOf(message, symptom, nid, false, match.farNet())));
    }
    if (tallies.size() < MOST_TALLIES
        && symptom.weight() == Symptom.Weight.CONTEXT
        && symptom.cause() == Cause.LOCAL_LINK_DOWN) {
      counted.forEach(
          tally ->
              earlyLinks.computeIfAbsent(message.node(), unused -> new HashSet<>()).add(tally.key));
    } else if (tallies.size() < MOST_TALLIES
        && (symptom.weight() == Symptom.Weight.FAULT || symptom.weight() == Symptom.Weight.ECHO)) {
      troubled.add(message.node());
    }
    Orphan orphan = orphans.remove(new CallSite(message.node(), message.function()));
    counted.removeIf(tally -> !tally.add(message, 1));
    if (orphan != null && !counted.isEmpty()) {
      counted.get(0).count += orphan.count();
    }
    if (!symptom.is(Symptom.Trait.FOREIGN)) {
      remember(message, counted);
    }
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
    String target =
        symptom.is(Symptom.Trait.OF_TARGET)
            ? TARGET
                .matcher(message.text())
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElse("")
            : "";
    SymptomCount.Key key =
        new SymptomCount.Key(symptom, message.node(), subject, own, farNet, function, target);
    if (tallies.size() >= MOST_TALLIES && !tallies.containsKey(key)) {
      key = new SymptomCount.Key(symptom, OTHER_NODES, null, false, null, "", "");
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

  /** How many errors it did not know. */
  public long unknown() {
    return unknown;
  }

  /** The hosts or files that logged something, and the NIDs that each was seen to have. */
  public Map<String, Set<String>> nodes() {
    Map<String, Set<String>> nodes = new LinkedHashMap<>();
    tallies.keySet().forEach(key -> nodes.computeIfAbsent(key.node(), unused -> new TreeSet<>()));
    owners.forEach((nid, node) -> nodes.computeIfAbsent(node, unused -> new TreeSet<>()).add(nid));
    return nodes;
  }

  /**
   * Ends the counting.
   *
   * @param moreOwners the host or file of other NIDs, as far as the user's site tells
   * @param routers the NIDs that are known to be routers'
   */
  public Incidents incidents(Map<String, String> moreOwners, Set<String> routers) {
    moreOwners.forEach(owners::putIfAbsent);
    for (Orphan orphan : orphans.values()) {
      if (orphan.message().level() == LogMessage.Level.ERROR) {
        tallyOf(orphan.message(), UNKNOWN_ERROR, null, false, null)
            .add(orphan.message(), orphan.count());
      }
    }
    orphans.clear();
    List<SymptomCount> all = List.copyOf(tallies.values());
    clock.align(all);
    return new Grouping(all, owners, routers).incidents();
  }
}
