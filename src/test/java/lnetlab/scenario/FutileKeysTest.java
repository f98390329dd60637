package lnetlab.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import lnetlab.io.BadInput;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An {@code expect} that no run can meet, and a {@code chaos} that draws nothing, say so. */
class FutileKeysTest {
  private static final String MINUTE_OF_GETS =
      """
      nodes: {a: {nid: 10.0.0.1@tcp}, b: {nid: 10.0.0.2@tcp}, spare: {nid: 10.0.0.3@tcp}}
      workload: [{op: get, from: a, to: b, every: 20s, count: 4}]
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {violations: [hang, regression]}               | violations.1: a run never has a regression, which only 'explore --against' finds
          {releases: {2.17.0: {violations: REGRESSION}}} | releases.2.17.0.violations: a run never has a regression
          {violations: unrecovered}                      | violations: only nodes with 'nids' can be unrecovered
          """)
  void aViolationThatNoStoredScenarioExpectsIsRefused(String expect, String error) {
    assertThatThrownBy(() -> Lab.of(MINUTE_OF_GETS + "expect: " + expect))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("test.yaml:3: expect." + error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          expect: {violations: stale-dma}                | expect.violations: no run can meet this, since stale-dma takes 'processes'
          expect: {counters: {failed: {min: 2, max: 1}}} | expect.counters.failed: no run can meet this, since 'min' is more than 'max'
          chaos: {rate: 1/720h}                          | chaos.rate: it draws no fault in the 60.00003s that chaos lasts; raise the rate, or make chaos and the workload last longer
          chaos: {nodes: spare}                          | chaos: it draws no fault, since no operation's packets pass its nodes
          chaos: {kinds: preempt}                        | chaos.kinds: it draws no fault, since none of these can strike its operations on the drivers of its nodes
          """)
  void theRestRunsWithAWarning(String line, String warning) {
    assertThat(Lab.of(MINUTE_OF_GETS + line).result().warnings())
        .containsExactly("test.yaml:3: " + warning);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{rate: 1/m, kinds: delay}", "{max_faults: 0}"})
  void chaosThatDrawsWhatItWasAskedForHasNone(String chaos) {
    assertThat(Lab.of(MINUTE_OF_GETS + "chaos: " + chaos).scenario().warnings()).isEmpty();
  }

  @Test
  void validateWarnsOfARateButASearchWhichIgnoresItDoesNot(@TempDir Path folder)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("rare.yaml"),
            MINUTE_OF_GETS + "chaos: {rate: 1/720h, max_faults: 1, kinds: delay}");

    assertThat(Console.run("validate", file).err()).contains(":3: chaos.rate: it draws no fault");
    assertThat(
            Console.run("explore", file, "--runs", 5, "--json", "--out", folder.resolve("out"))
                .json()
                .required("warnings"))
        .isEmpty();
  }
}
