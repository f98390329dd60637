package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import lnetlab.io.BadInput;
import lnetlab.io.Progress;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Lab;
import lnetlab.whatif.Remedies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyWrapTest {
  private static Lab threeGetsInARow(String driver, int faults) {
    return Lab.of(
        """
        driver: {%s}
        workload: [{op: get, from: server, to: client, size: 1MiB, count: 3}]
        chaos: {kinds: [delay], max_faults: %d}
        """
            .formatted(driver, faults));
  }

  /** What the simplest schedule with a violation leads to, if there is one. */
  private static List<ViolationKind> search(Lab lab) {
    Search search = lab.searchExhaustively(true);
    assertThat(search.isComplete()).isTrue();
    SearchSpace space = SearchSpace.of(lab.scenario());
    return search.candidates().stream()
        .limit(1)
        .flatMap(
            found -> Lab.of(ScheduleWriter.of(space, found).toYaml()).result().kinds().stream())
        .toList();
  }

  @Test
  void threeGetsAreSafeWithSixteenBitsOfSessionKeyAndCorruptWithOne() {
    assertThat(search(threeGetsInARow("release: 2.16.0", 2))).isEmpty();
    assertThat(search(threeGetsInARow("release: 2.16.0, session_key_bits: 1", 2)))
        .contains(ViolationKind.CORRUPTION);
  }

  @Test
  void keysThatAreTakenInTurnPassAtFullWidthAndAreRejectedOnceTheyComeRound() {
    String rotating = "release: 2.15.60, with: [rotate-mr-keys]";
    assertThat(search(threeGetsInARow(rotating, 1))).isEmpty();
    assertThat(search(threeGetsInARow(rotating + ", mr_key_bits: 2", 1)))
        .contains(ViolationKind.CORRUPTION);
    assertThat(search(threeGetsInARow("release: 2.16.0, mr_key_bits: 2", 1))).isEmpty();
  }

  @Test
  void aFixThatIsKnownToBeWrongIsNeverOfferedAsARemedy() {
    Lab lab = Lab.file("findings/receive-error-keeps-peer");
    assertThat(lab.with(Lab.fix("rotate-mr-keys")).result().isSafe()).isTrue();
    assertThat(Remedies.find(lab.run().outcome(), Progress.NONE).minimal())
        .containsExactly(List.of(Lab.fix("purge-on-receive-error")));
  }

  @Test
  void aTransferThatFindsNoFreeKeyFailsAndLeavesNothingBehind() {
    Result result =
        Lab.of(
                """
                driver: {mr_key_bits: 1}
                workload:
                  - {id: a, op: get, from: server, to: client, size: 1MiB}
                  - {id: b, op: get, from: server, to: client, size: 1MiB}
                  - {id: c, op: put, from: server, to: client, size: 1MiB}
                  - {id: d, op: put, from: server, to: client, size: 256B}
                  - {id: e, at: 1s, op: get, from: server, to: client, size: 1MiB}
                """)
            .result();
    assertThat(Lab.ends(result))
        .isEqualTo("a=0/right b=-28/untouched c=-28/untouched d=0/right e=0/right");
    assertThat(result.isSafe()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"session_key_bits: 0", "mr_key_bits: 17"})
  void aWidthThatATagCannotHoldIsRefused(String setting) {
    assertThatThrownBy(() -> threeGetsInARow(setting, 1))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("_key_bits");
  }
}
