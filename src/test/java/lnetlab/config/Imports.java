package lnetlab.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lnetlab.release.Release;
import lnetlab.result.Result;
import lnetlab.testing.Lab;

/** Builds an import from texts. Each node's file is named for it. */
final class Imports {
  static final Path SAMPLES = Path.of("test/resources/configs");

  private final Map<String, List<byte[]>> files = new LinkedHashMap<>();
  private final Map<String, List<Address>> addresses = new LinkedHashMap<>();
  private Release release;

  static Imports of(String name, String text, String... addresses) {
    return new Imports().and(name, text, addresses);
  }

  Imports and(String name, String text, String... given) {
    return and(name, text.getBytes(StandardCharsets.UTF_8), given);
  }

  Imports and(String name, byte[] bytes, String... given) {
    files.computeIfAbsent(name, unused -> new ArrayList<>()).add(bytes);
    for (String address : given) {
      addresses.computeIfAbsent(name, unused -> new ArrayList<>()).add(Address.parse(address));
    }
    return this;
  }

  Imports on(Release other) {
    release = other;
    return this;
  }

  Import read() {
    Map<String, List<ConfigFile>> parsed = new LinkedHashMap<>();
    files.forEach(
        (name, texts) ->
            parsed.put(name, texts.stream().map(bytes -> ConfigFile.parse(name, bytes)).toList()));
    return Import.of(parsed, file -> file, ImportOptions.of(addresses, release));
  }

  Import.Node first() {
    return read().nodes().get(0);
  }

  Lab lab() {
    return Lab.of(read().scenario());
  }

  /** Runs the scenario, in which every operation and every command must succeed. */
  static void assertWorks(String scenario) {
    Result result = Lab.of(scenario).result();
    assertThat(result.violations()).as(scenario).isEmpty();
    assertThat(result.totals().succeeded())
        .as(scenario)
        .isPositive()
        .isEqualTo(result.totals().operations());
    assertThat(result.commands()).as(scenario).allMatch(command -> command.exit() == 0);
  }
}
