package lnetlab.logs.kfilnd;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Pattern;
import lnetlab.core.address.Nid;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.Logs;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.logs.dk.DkLines;
import lnetlab.release.Release;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;

/** Logs for tests: those that the emulator writes, and the real ones where they are at hand. */
final class LogFixtures {
  private static final Path SHARED = Path.of("../../shared");

  private static final Pattern TIME = Pattern.compile("\\d{10}\\.\\d{6}");

  private LogFixtures() {}

  record Logged(Outcome outcome, Map<Integer, List<String>> linesByNode) {
    List<String> mixed() {
      return linesByNode.values().stream().flatMap(List::stream).toList();
    }

    /** With each node's clock off by up to a second, and small errors as likely as large ones. */
    List<String> skewed(SplittableRandom random) {
      List<String> lines = new ArrayList<>();
      for (List<String> ofNode : linesByNode.values()) {
        long micros = (long) Math.pow(10, random.nextDouble(6)) * (random.nextBoolean() ? 1 : -1);
        ofNode.forEach(line -> lines.add(ahead(line, micros)));
      }
      return lines;
    }
  }

  static String ahead(String line, long micros) {
    return TIME.matcher(line)
        .replaceFirst(
            found ->
                new BigDecimal(found.group()).add(BigDecimal.valueOf(micros, 6)).toPlainString());
  }

  static Logged run(Scenario scenario) {
    Map<Integer, List<String>> lines = new TreeMap<>();
    DkLines log =
        new DkLines(
            scenario,
            (node, tn, text) -> lines.computeIfAbsent(node, unused -> new ArrayList<>()).add(text));
    return new Logged(Sim.run(scenario, List.of(log), Progress.NONE), lines);
  }

  static Logged run(String recordedCase, Release release) {
    return run(
        Scenario.load(Path.of("test/resources/cases", recordedCase + ".yaml"))
            .with(Overrides.release(release)));
  }

  static Path shared(String name) {
    assumeTrue(Files.isDirectory(SHARED), "the real driver's logs are not beside the project");
    return SHARED.resolve(name);
  }

  static byte[] bytes(List<String> lines) {
    return String.join("\n", lines).getBytes(StandardCharsets.UTF_8);
  }

  static Diagnosis diagnose(List<String> lines) {
    return diagnose(Map.of(), bytes(lines));
  }

  static Diagnosis diagnose(Map<Nid, Long> skews, byte[]... files) {
    try (Logs logs = new Logs(new DriverAnalysis.Options(skews, null))) {
      for (int i = 0; i < files.length; i++) {
        logs.read("log-" + i, new ByteArrayInputStream(files[i]));
      }
      return logs.diagnose();
    }
  }

  static Optional<Reproduction> replayOf(Diagnosis diagnosis) {
    return Optional.ofNullable(diagnosis.replay());
  }

  /** The same without the times, which depend on whose clock is taken for right. */
  static List<String> timelessGist(Diagnosis diagnosis) {
    return gist(diagnosis).stream()
        .map(each -> TIME.matcher(each).replaceAll("T"))
        .sorted()
        .toList();
  }

  /** What a diagnosis says, without the places that it says it of. */
  static List<String> gist(Diagnosis diagnosis) {
    return diagnosis.findings().stream()
        .map(
            each ->
                each.kind() + " " + each.confidence() + " " + each.ticket() + " " + each.message())
        .toList();
  }
}
