package lnetlab.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.state.Dice;
import lnetlab.lnet.LnetFact;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.testing.GeneratedSite;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a verdict at a site must be worth. {@code -Dsites=3000} tries more sites. */
class TrueVerdictsTest {
  private static final Pattern PASSED_OVER =
      Pattern.compile(
          "(\\S+) still (passes over|passes over its interface|has its route to (\\S+) through) ([^ ,]+@[^ ,]+).*");

  static LongStream seeds() {
    return LongStream.rangeClosed(Long.getLong("sites.from", 1), Long.getLong("sites", 60));
  }

  private static Lab healthy(long seed) {
    return Lab.of(GeneratedSite.yaml(seed));
  }

  private static Lab troubled(long seed, String... more) {
    Lab healthy = healthy(seed);
    return healthy.set(
        "faults="
            + Stream.concat(
                    GeneratedSite.faults(seed, healthy.scenario().nodes()).stream(),
                    Stream.of(more))
                .toList());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aHealthySiteHasNoViolationAndNoImpact(long seed) {
    Result result = healthy(seed).result();
    assertThat(result.totals().succeeded()).isEqualTo(healthy(seed).scenario().ops().total());
    assertThat(result.violations()).isEmpty();
    assertThat(result.impact()).isEqualTo(Impact.NONE);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aFaultThatNeverFiresChangesNoVerdict(long seed) {
    Dice dice = new Dice(seed);
    NodeTable nodes = healthy(seed).scenario().nodes();
    String first = nodes.name(0);
    String last = nodes.name(nodes.size() - 1);
    String op = healthy(seed).scenario().ops().name(new OpId(0, 1));
    List<ViolationKind> plain = troubled(seed).result().kinds();
    for (String idle :
        List.of(
            "{kind: receive-error, op: '%s', at: %ds}".formatted(op, dice.between(1, 900)),
            "{kind: fail-loc, node: %s, fail_loc: '%s'}"
                .formatted(
                    dice.pick(List.of(first, last)),
                    dice.pick(List.of("FAIL_TAGGED_SEND|ONCE", "FAIL_TAGGED_SEND"))),
            dice.pick(
                List.of(
                    "{kind: drop, nth: 999999}",
                    "{kind: preempt, node: %s, point: peer-remove, by: 9s}".formatted(last),
                    "{kind: partition, between: [[%s], [%s]]}".formatted(first, last),
                    "{kind: pause, node: %s, at: 700s}".formatted(last))))) {
      Result with = troubled(seed, idle).result();
      if (!with.faults().get(with.faults().size() - 1).fired()) {
        assertThat(with.kinds()).as(idle).isEqualTo(plain);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void runningLongerChangesNoVerdict(long seed) {
    Lab lab = troubled(seed);
    Result result = lab.result();
    long later = result.totals().virtualSeconds().longValue() + new Dice(seed).between(1, 4_000);
    Lab longer =
        lab.set("commands=[{at: %d, node: h0, run: lnetctl global show}]".formatted(later));
    assertThat(longer.result().kinds()).isEqualTo(result.kinds());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachUnrecoveredIsBorneOutByTraffic(long seed) {
    Lab lab = troubled(seed);
    Result result = lab.result();
    for (Result.Finding finding : result.violations()) {
      Matcher words = PASSED_OVER.matcher(finding.message());
      assertThat(words.matches()).as(finding.message()).isTrue();
      assertThat(isBorneOut(lab, finding, Nid.parse(words.group(4))))
          .as(finding.message())
          .isTrue();
    }
  }

  /**
   * Each host in turn sends to each other, in a run of its own. The NID must go unused by the node,
   * or be refused, where a site that has just booted, under the faults that last, uses it.
   */
  private static boolean isBorneOut(Lab lab, Result.Finding finding, Nid nid) {
    NodeTable nodes = lab.scenario().nodes();
    List<String> hosts =
        IntStream.range(0, nodes.size())
            .mapToObj(nodes::name)
            .filter(name -> name.startsWith("h"))
            .toList();
    // Between two seconds, since a router check on the second can mend a status for an instant.
    long at = finding.at().longValue() + 1;
    List<String> lasting =
        Stream.of(GeneratedSite.faults(lab.scenario().seed(), nodes))
            .flatMap(List::stream)
            .filter(
                fault ->
                    !fault.contains("until")
                        && !fault.contains("count")
                        && !fault.contains("reset"))
            .toList();
    for (String from : hosts) {
      for (String to : hosts.stream().filter(other -> !other.equals(from)).toList()) {
        for (Nid address : nodes.nids(nodes.named(to).members(nodes.size())[0])) {
          String probe =
              "{id: probe, op: put, size: 1B, from: %s, to: %s, at: %d.5, count: 24, concurrency: 24}"
                  .formatted(from, address, at);
          Lab fresh = lab.set("faults=" + lasting, "workload=[" + probe + "]", "until=" + (at + 1));
          Lab later =
              Lab.of(
                      lab.scenario()
                          .document()
                          .toYaml()
                          .replace("workload:\n", "workload:\n  - " + probe + "\n"))
                  .set("until=" + (at + 1));
          if (uses(fresh, finding.node(), nid) > 0 && uses(later, finding.node(), nid) == 0) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * How many of the probe's messages the node sends from the NID or to it, or none if it drops any.
   */
  private static long uses(Lab lab, String node, Nid nid) {
    long uses = 0;
    for (HistoryEntry entry : lab.run().history()) {
      if (entry.fact() instanceof LnetFact.OfMessage own
          && own.op().stream() == 0
          && !own.op().isNone()
          && lab.scenario().nodes().name(entry.node()).equals(node)) {
        uses +=
            own instanceof LnetFact.Dispatched sent
                    && List.of(sent.from(), sent.hop(), sent.destination()).contains(nid)
                ? 1
                : 0;
        if (own instanceof LnetFact.Dropped dropped && dropped.hop().equals(nid)) {
          return 0;
        }
      }
    }
    return uses;
  }
}
