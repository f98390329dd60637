package lnetlab.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.result.Result;
import lnetlab.testing.Generated;
import lnetlab.testing.GeneratedSite;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ChaosDrawTest {
  private static final int SEEDS = 150;

  static Stream<Arguments> families() {
    return Stream.of(
        family("kfi", Generated::healthy),
        family("o2ib", seed -> Generated.healthy(seed, "10.0.0.1@o2ib")),
        family("tcp", seed -> Generated.healthy(seed, "10.0.0.1@tcp")),
        family("sites", seed -> Lab.of(GeneratedSite.yaml(seed))),
        family(
            "triggered",
            seed ->
                Lab.of(
                    """
            seed: %d
            workload:
              - {id: first, op: get, from: server, to: client, at: 100s}
              - {op: put, from: client, to: server, at: {op: first, event: ended, plus: 9s}}
            """
                        .formatted(seed))),
        family("nightly", seed -> Lab.file("nightly-chaos").set("seed=" + seed)));
  }

  private static Arguments family(String name, LongFunction<Lab> labs) {
    return Arguments.of(name, labs);
  }

  private static List<List<Result.FaultRun>> draws(LongFunction<Lab> labs, int faults) {
    return LongStream.rangeClosed(1, SEEDS)
        .mapToObj(labs)
        .map(lab -> lab.set("chaos.max_faults=" + faults).result().faults())
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("families")
  void everyRunHasAFaultThatFires(String name, LongFunction<Lab> labs) {
    assertThat(draws(labs, 3))
        .allMatch(faults -> faults.size() == 3 && faults.stream().anyMatch(Result.FaultRun::fired));
  }

  /** Which of several routers or rails a message takes is not known before the run. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("families")
  @Tag("slow")
  void aLoneFaultNearlyAlwaysFires(String name, LongFunction<Lab> labs) {
    List<String> idle =
        draws(labs, 1).stream()
            .flatMap(List::stream)
            .filter(fault -> !fault.fired())
            .map(Result.FaultRun::summary)
            .toList();

    assertThat(idle).hasSizeLessThan(SEEDS / 20);
  }
}
