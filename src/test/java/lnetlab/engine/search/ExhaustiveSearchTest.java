package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import lnetlab.check.Violation;
import lnetlab.core.state.Dice;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.lnd.FactClass;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExhaustiveSearchTest {
  private static final long TIMEOUT = 125 * Time.SECOND;

  private static Search search(Lab lab, boolean reduced, int threads) {
    return new ExhaustiveSearch(
            lab.scenario(),
            reduced,
            new ExhaustiveSearch.Means(threads, () -> false, 1L << 30),
            Progress.NONE)
        .run();
  }

  private static String gets(String release, int count, boolean match) {
    return ("driver: {release: %s, timeout: 125s}\n"
            + "workload: [{op: get, from: server, to: client, count: %d, match: %b}]\n")
        .formatted(release, count, match);
  }

  @Test
  void nothingThatASearchReportsDependsOnItsThreads() {
    Lab lab = Lab.of(gets("2.15.57", 2, true) + "chaos: {kinds: [delay, drop], max_faults: 2}");
    Search alone = search(lab, true, 1);
    assertThat(alone.transitions()).as("enough for many rounds").isGreaterThan(20_000);
    assertThat(alone.candidates()).isNotEmpty();
    assertThat(search(lab, true, 5)).usingRecursiveComparison().isEqualTo(alone);
  }

  /** The first row merges states and the ends of runs. The next two also put outages off. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2.15.57 | 2 | true  | {kinds: [delay, preempt], max_faults: 2}
      2.15.57 | 2 | true  | {kinds: [drop, partition, pause, fail-loc], max_faults: 1}
      2.17.0  | 1 | false | {kinds: [delay, pause], max_faults: 2}
      2.17.0  | 1 | false | {kinds: [delay, power-off, receive-error], max_faults: 2}
      """)
  void theReductionsLoseNoViolationAndNoTransition(
      String release, int count, boolean match, String chaos) {
    Lab lab = Lab.of(gets(release, count, match) + "chaos: " + chaos);
    Search reduced = search(lab, true, 2);
    Search whole = search(lab, false, 2);
    assertThat(reduced.violations()).isNotEmpty().isEqualTo(whole.violations());
    assertThat(reduced.reached()).isEqualTo(whole.reached());
    assertThat(reduced.transitions()).isLessThan(whole.transitions());
  }

  /** The response comes when the timer has fired, but before its work has run. */
  @Test
  void oneDelayCanEndJustAheadOfATimer() {
    Lab lab = Lab.of(gets("2.17.0", 1, true) + "chaos: {kinds: [delay], max_faults: 1}");
    assertThat(search(lab, true, 1).reached()).contains("WAIT_TIMEOUT_COMP TIMEOUT");
  }

  @ParameterizedTest
  @CsvSource({"2.15.60, true", "2.17.0, false"})
  void handTimedAndRandomSchedulesFindNothingThatACompleteSearchMisses(
      String release, boolean match) {
    String workload = gets(release, 2, match);
    Lab lab = Lab.of(workload + "chaos: {kinds: [delay], max_faults: 1}");
    Search complete = search(lab, true, 2);
    assertThat(complete.isComplete()).isTrue();

    Coverage coverage = new Coverage();
    Set<String> violations = new TreeSet<>();
    Dice dice = new Dice(1);
    long[] delays =
        LongStream.concat(
                // Around the timer, and around the end of the cancel that it starts.
                LongStream.concat(LongStream.range(-2, 6), LongStream.range(275, 305))
                    .map(step -> TIMEOUT + step * Time.MICROSECOND),
                LongStream.generate(() -> dice.below(300_000) * Time.MILLISECOND).limit(8))
            .toArray();
    for (String packet : List.of("hello-request", match ? "write" : "tagged-send")) {
      for (long by : delays) {
        Lab timed =
            Lab.of(
                workload
                    + "faults: [{kind: delay, packet: %s, nth: 1, by: %dns}]"
                        .formatted(packet, by));
        List<Violation> found =
            Sim.run(
                    timed.scenario(),
                    List.of(
                        (time, node, fact) -> coverage.add(time, node, fact, FactClass.of(fact))),
                    Progress.NONE)
                .violations();
        found.stream().limit(1).forEach(first -> violations.add(first.kind().toString()));
      }
    }
    Search random = new RandomSearch(500, 0, 1, 1).run(lab.scenario(), () -> false, Progress.NONE);

    assertThat(violations)
        .isNotEmpty()
        .isSubsetOf(
            complete.violations().stream()
                .map(each -> each.split(" ")[0])
                .collect(Collectors.toSet()));
    assertThat(coverage.list(lab.scenario(), true))
        .contains("WAIT_TIMEOUT_COMP TIMEOUT")
        .isSubsetOf(complete.reached());
    assertThat(random.reached()).isSubsetOf(complete.reached());
    assertThat(signaturesOf(random)).isNotEmpty().isSubsetOf(signaturesOf(search(lab, false, 2)));
  }

  private static List<String> signaturesOf(Search search) {
    return search.candidates().stream().map(Candidate::signature).toList();
  }

  @Test
  void aSearchThatRunsOutOfTimeOrMemorySaysSo() {
    Lab lab = Lab.file("search/mixed-gets");
    assertThat(stopped(lab, new ExhaustiveSearch.Means(2, () -> true, 1L << 30)))
        .startsWith("time ran out");
    assertThat(stopped(lab, new ExhaustiveSearch.Means(2, () -> false, 5L << 20)))
        .startsWith("memory ran out");
  }

  private static String stopped(Lab lab, ExhaustiveSearch.Means means) {
    Search search = new ExhaustiveSearch(lab.scenario(), true, means, Progress.NONE).run();
    assertThat(search.isComplete()).isFalse();
    return search.stopped();
  }
}
