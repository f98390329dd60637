package lnetlab.logs.kfilnd;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import lnetlab.io.Names;
import lnetlab.lnd.Release;
import org.jspecify.annotations.Nullable;

/**
 * All that a set of logs shows.
 *
 * @param hazards what could have gone wrong, with no sign that it did
 * @param releases the release that each node which logged seems to run, by NID
 * @param sample the first few transfers
 */
public record Diagnosis(
    List<LogFinding> findings,
    List<LogFinding> hazards,
    List<Peers.Summary> peers,
    Map<String, Release> releases,
    Counts counts,
    List<String> warnings,
    List<Transfer> sample) {
  /** {@code skipped} lines are not kfilnd's, or are garbled. */
  public record Counts(long lines, long skipped, long transactions) {}

  /** With no stated release, it goes by the look of each node's lines. */
  public static Diagnosis of(Logs logs, @Nullable Release stated) {
    return of(logs, stated, Analysis.USUAL_MEMORY);
  }

  static Diagnosis of(Logs logs, @Nullable Release stated, long memory) {
    Analysis analysis = new Analysis(new Hosts(stated), logs.hasExactTimes(), memory);
    logs.inOrder(analysis::take);
    return analysis.finish(logs);
  }

  /** Such as {@code 2 findings (misdelivery)}. */
  public String verdict() {
    return findings.isEmpty()
        ? "nothing found"
        : Names.count(findings.size(), "finding")
            + findings.stream()
                .map(each -> Names.of(each.kind()))
                .distinct()
                .collect(Collectors.joining(", ", " (", ")"));
  }

  /** What was read, in a sentence or two. */
  public String scope() {
    String nodes =
        releases.entrySet().stream()
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getValue,
                    TreeMap::new,
                    Collectors.mapping(Map.Entry::getKey, Collectors.toList())))
            .entrySet()
            .stream()
            .map(
                group ->
                    group.getKey()
                        + " on "
                        + (group.getValue().size() > 3
                            ? Names.count(group.getValue().size(), "node")
                            : String.join(", ", group.getValue())))
            .collect(Collectors.joining("; "));
    return String.format(
        Locale.ROOT,
        "Read %s and skipped %,d; rebuilt %s.%s",
        Names.count(counts.lines(), "line"),
        counts.skipped(),
        Names.count(counts.transactions(), "transaction"),
        nodes.isEmpty() ? "" : " The driver is taken to be " + nodes + ".");
  }
}
