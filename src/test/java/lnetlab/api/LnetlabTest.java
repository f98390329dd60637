package lnetlab.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lnetlab.io.Json;
import lnetlab.result.Result;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Java API tells as much of a run as the command line does. */
class LnetlabTest {
  @TempDir Path folder;

  private static Path file(String name) {
    return Lab.CATALOGUE.resolve(name + ".yaml");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lu-17271", "fork-bad-checksum", "nightly-chaos"})
  void itsResultIsThatOfTheCommand(String name) {
    Console command = Console.run("run", file(name), "--engine", "sim", "--json", "--out", folder);

    assertThat(Json.pretty(Lnetlab.load(file(name)).run())).isEqualTo(command.out());
    assertThat(Json.pretty(Lnetlab.load(file(name)).verify())).isEqualTo(command.out());
  }

  @Test
  void aViolationComesWithTheFixesThatPreventIt() {
    assertThat(Lnetlab.load(file("lu-17271")).run().preventedBy())
        .contains(List.of(new Result.Remedy("purge-peer", "LU-17271", "2.15.61", "2.15.61")));
    assertThatThrownBy(() -> Lnetlab.load(file("lu-17271")).driver("2.15.60").verify())
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("purge-peer (LU-17271, first in 2.15.61)");
  }

  @Test
  void aMemoryViolationComesWithTheSettingsThatPreventIt() {
    assertThat(Lnetlab.load(file("fork-bad-checksum")).run().safeWith())
        .contains(Map.of("dma", "odp"));
  }
}
