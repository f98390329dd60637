package lnetlab.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import lnetlab.input.Names;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.Software;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The outcomes here were recorded from the real driver's sources, over a mock fabric. */
class RecordedCasesTest {
  private static final Path CASES = Path.of("test/resources/cases");

  static Stream<Object[]> rows() throws IOException {
    return Files.readAllLines(CASES.resolve("outcomes.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t"));
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("rows")
  void theModelEndsAsTheRealDriverDidWithEitherPayload(
      String name, String release, String verdict, String operations) {
    Lab lab =
        new Lab(Scenario.load(CASES.resolve(name + ".yaml"))).on(Software.parseRelease(release));
    Lab.Run run = lab.run();
    assertThat(run.ends()).isEqualTo(operations);
    if (verdict.equals("safe")) {
      assertThat(run.result().violations()).isEmpty();
    } else {
      assertThat(run.result().kinds())
          .contains(Names.parse(ViolationKind.class, "violation", verdict));
    }
    assertThat(lab.set("payload=bytes").result()).isEqualTo(run.result());
  }
}
