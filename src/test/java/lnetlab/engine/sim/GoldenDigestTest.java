package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

/**
 * Pins the history of every catalogue scenario and recorded case on every release. After a change
 * that is meant to alter histories, renew the file as CONTRIBUTING.md says.
 */
class GoldenDigestTest {
  private static final Path GOLDEN = Path.of("test/resources/golden-digests.tsv");

  @Test
  void noHistoryHasChanged() throws IOException {
    List<String> digests =
        Stream.of(
                Lab.CATALOGUE,
                Path.of("test/resources/cases"),
                Path.of("test/resources/differences"))
            .flatMap(folder -> Lab.scenariosIn(folder).stream().flatMap(file -> rows(folder, file)))
            .toList();
    if (Boolean.getBoolean("golden.renew")) {
      Files.write(GOLDEN, digests);
    }
    assertThat(digests).containsExactlyInAnyOrderElementsOf(Files.readAllLines(GOLDEN));
  }

  private static Stream<String> rows(Path folder, Path file) {
    Lab lab = new Lab(Scenario.load(file));
    return lab.scenario().releases().stream()
        .map(
            release ->
                String.join(
                    "\t",
                    folder.getParent().relativize(file).toString(),
                    release.toString(),
                    lab.on(release).result().digest()));
  }
}
