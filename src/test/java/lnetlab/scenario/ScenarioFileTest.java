package lnetlab.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.release.Release;
import lnetlab.scenario.yaml.Document;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScenarioFileTest {
  @Test
  void whatIsWrittenReadsBackAsTheSameRecords() {
    Stream<Scenario> files =
        Stream.of(
                Lab.CATALOGUE,
                Path.of("test/resources/cases"),
                Path.of("test/resources/differences"))
            .flatMap(folder -> Lab.scenariosIn(folder).stream())
            .map(Scenario::load);
    assertThat(
            Stream.concat(
                files.map(Scenario::file),
                IntStream.range(0, 20)
                    .mapToObj(seed -> Generated.chaotic(seed).scenario().withChaosWrittenOut())))
        .hasSizeGreaterThan(60)
        .allSatisfy(
            file ->
                assertThat(Scenario.of(Document.parse("written", file.toYaml())).file())
                    .isEqualTo(file));
  }

  @Test
  void aFaultKeepsItsLineUnderOverrides() {
    Scenario scenario =
        Lab.of("nodes: {a: {nid: 1@kfi}}\n\nfaults:\n  - {kind: pause, node: a}").scenario();
    assertThat(
            scenario
                .with(
                    new Overrides(
                        Release.V2_16_0, List.of(), List.of(), 7L, List.of("driver.timeout=9s")))
                .faults()
                .get(0)
                .place())
        .isEqualTo("test.yaml:4");
  }

  @Test
  void aFaultOfNoKnownKindKeepsTheOthersAtTheirPlaces() {
    assertThatThrownBy(
            () ->
                Lab.of(
                    "nodes: {a: {nid: 1@kfi}}\nfaults:\n  - {kind: pase}\n  - {kind: pause, node: b}"))
        .hasMessage(
            "test.yaml:3: faults.0.kind: unknown kind of fault 'pase'; did you mean 'pause'?\ntest.yaml:4: faults.1.node: unknown node 'b'; did you mean 'a'?");
  }

  @Test
  void aByteThatIsNotTextIsRefusedAtItsLine(@TempDir Path folder) throws IOException {
    Path file =
        Files.write(
            folder.resolve("latin.yaml"),
            "seed: 1\n\nname: café\n".getBytes(StandardCharsets.ISO_8859_1));
    assertThatThrownBy(() -> Scenario.load(file))
        .hasMessageEndingWith("latin.yaml:3: this is not UTF-8 text; save the file as UTF-8");
  }
}
