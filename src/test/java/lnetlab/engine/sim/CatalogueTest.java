package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import lnetlab.engine.run.Outcome;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CatalogueTest {
  @ParameterizedTest
  @MethodSource("lnetlab.testing.Lab#catalogue")
  void everyScenarioDoesWhatItExpectsOnEveryRelease(Path file) {
    Scenario scenario = Scenario.load(file);
    assertThat(scenario.expectation()).isNotNull();
    Outcome outcome = Sim.run(scenario);
    assertThat(outcome.unmet()).isEmpty();
    assertThat(outcome.unfired()).isEmpty();
    scenario
        .expectation()
        .releases()
        .forEach(
            (release, expected) ->
                assertThat(expected.unmetBy(new Lab(scenario).on(release).result(), List.of()))
                    .as(release.toString())
                    .isEmpty());
  }

  @Test
  void aUserSeesWhichBlockHoldsWhichAndChecksumsCatchIt() {
    Lab lab = Lab.file("file-write-corruption");
    assertThat(lab.result().violations())
        .extracting(Result.Finding::message)
        .contains("block 7 of file results.dat holds block 3's data");
    Result checked = lab.set("files.checksums=true").result();
    assertThat(checked.kinds()).containsExactly(ViolationKind.MISDELIVERY);
    assertThat(checked.count(Counter.CHECKSUM_ERRORS)).isPositive();
    assertThat(checked.totals().succeeded()).isEqualTo(20);
  }
}
