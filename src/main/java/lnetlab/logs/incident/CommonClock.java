package lnetlab.logs.incident;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.core.time.Time;
import lnetlab.io.Dates;
import lnetlab.logs.LogMessage;
import lnetlab.logs.Timestamps;

/**
 * Puts the times of several nodes on one clock. A console counts from its node's boot, and syslog
 * leaves the year out, but some of Lustre's lines also hold the time of day.
 */
final class CommonClock {
  /** A request expires at its deadline, and an evictor prints the present. */
  private static final Pattern NOW =
      Pattern.compile("(?:Requestsenthastimedout.{0,400}?dl|amevictingit\\..{0,60}?cur)(\\d{10})");

  /** By node, the time of day less its uptime. */
  private final Map<String, Long> boots = new HashMap<>();

  void take(LogMessage message, String compactText) {
    if (message.clock() == Timestamps.Clock.UPTIME
        && boots.size() < Sightings.MOST_TALLIES
        && !boots.containsKey(message.node())) {
      Matcher now = NOW.matcher(compactText);
      if (now.find() && Long.parseLong(now.group(1)) < Integer.MAX_VALUE) {
        boots.put(
            message.node(), Long.parseLong(now.group(1)) * Time.SECOND - message.line().time());
      }
    }
  }

  /** It moves nothing if that would only part logs which may have shared a clock. */
  void align(List<SymptomCount> all) {
    List<SymptomCount> timed = all.stream().filter(tally -> tally.span.isKnown()).toList();
    Map<Dates.Kind, List<SymptomCount>> byKind =
        timed.stream().collect(Collectors.groupingBy(tally -> Dates.kindOf(tally.span.first())));
    List<SymptomCount> sinceBoot = byKind.getOrDefault(Dates.Kind.UPTIME, List.of());
    if (timed.stream().map(SymptomCount::node).distinct().count() < 2) {
      return;
    }
    if (byKind.size() > 1
        || sinceBoot.stream().allMatch(tally -> boots.containsKey(tally.node()))) {
      sinceBoot.forEach(
          tally -> tally.span = tally.span.laterBy(boots.getOrDefault(tally.node(), 0L)));
    }
    timed.stream()
        .mapToLong(tally -> tally.span.first())
        .filter(time -> Dates.kindOf(time) == Dates.Kind.DATE)
        .findFirst()
        .ifPresent(
            dated ->
                byKind
                    .getOrDefault(Dates.Kind.NO_YEAR, List.of())
                    .forEach(
                        tally ->
                            tally.span =
                                tally.span.laterBy(intoYearOf(dated, tally.span.first()))));
  }

  private static long intoYearOf(long dated, long yearless) {
    LocalDateTime day = LocalDateTime.ofEpochSecond(yearless / Time.SECOND, 0, ZoneOffset.UTC);
    int year = LocalDateTime.ofEpochSecond(dated / Time.SECOND, 0, ZoneOffset.UTC).getYear();
    return IntStream.of(year - 1, year, year + 1)
        .mapToObj(each -> Duration.between(day, day.withYear(each)).toNanos())
        .min(Comparator.comparingLong(shift -> Math.abs(yearless + shift - dated)))
        .orElseThrow();
  }
}
