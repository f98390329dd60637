package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.engine.search.ExhaustiveSearch;
import lnetlab.testing.Lab;
import lnetlab.testing.Launch;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptimisingJvmTest {
  @TempDir Path folder;

  @Test
  void onlyASearchOfMillionsOfTransitionsCountsAsLarge() {
    Lab lab = Lab.file("search/three-gets").set("driver=2.16.0");
    assertThat(Stream.of(2, 3))
        .map(
            faults ->
                ExhaustiveSearch.isLargerThan(
                    OptimisingJvm.LEAST_TRANSITIONS,
                    lab.set("chaos.max_faults=" + faults).scenario()))
        .containsExactly(false, true);
  }

  @Test
  @Tag("slow")
  void aSearchThatMovesToAnotherJvmGivesItsOutputAndItsExitCode() throws Exception {
    try (Launch launch =
        Launch.start(
            folder,
            Map.of(),
            List.of("-Dlnetlab.quick=true"),
            "explore",
            "../scenarios/search/three-gets.yaml",
            "--exhaustive",
            "--against",
            "2.15.61",
            "--set",
            "chaos.max_faults=2",
            "--out",
            folder.resolve("out").toString())) {
      Awaitility.await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> launch.process().children().count() == 1);
      assertThat(launch.exitCode()).as(launch.errors()).isEqualTo(1);
      assertThat(folder.resolve("stdout")).content().contains("regression");
    }
  }
}
