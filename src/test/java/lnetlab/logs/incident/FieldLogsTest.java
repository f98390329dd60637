package lnetlab.logs.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import lnetlab.core.state.Dice;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.DiagnosisJson;
import lnetlab.logs.diagnosis.DiagnosisReport;
import lnetlab.logs.diagnosis.DiagnosisText;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.testing.Diagnosed;
import lnetlab.testing.Pasting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs in the shapes that bug reports have. Their causes are model-labelled. */
class FieldLogsTest {
  private static final Path FIELD = Path.of("test/resources/field/logs");
  private static final int TRIES = Integer.getInteger("log.tries", 60);

  private static final List<String> ODD_WORDS =
      List.of(
          "",
          "@",
          " at ",
          "@tcp",
          "999.1.1.1@o2ib99999",
          "())",
          "(",
          "LBUG",
          "\n",
          "\n> ",
          "\u001b[2J",
          "\0",
          "<script>",
          "': [",
          "Skipped 999999999 previous similar messages",
          "Dec 31 23:59:60",
          "9".repeat(20_000));

  private static List<String> linesOf(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static Diagnosis diagnose(List<String> lines) {
    return Diagnosed.of(String.join("\n", lines));
  }

  private static List<String> sample(Dice dice) {
    List<String> rows = linesOf(FIELD.resolve("truth.tsv"));
    String row =
        dice.pick(rows.stream().skip(1).filter(each -> !each.startsWith("wrapped")).toList());
    return linesOf(FIELD.resolve(row.substring(0, row.indexOf('\t'))));
  }

  private static List<String> gist(Diagnosis diagnosis) {
    return Stream.concat(
            diagnosis.findings().stream().map(LogFinding::kind),
            diagnosis.incidents().listed().stream()
                .map(
                    each ->
                        Names.of(each.cause())
                            + " "
                            + Objects.toString(each.nid(), "")
                            + " "
                            + each.count()))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"test/resources/field/logs", "../../shared/lnet/logs"})
  void eachLogGivesItsCauseFirst(Path folder) {
    assumeTrue(Files.isDirectory(folder), "the real LNet's logs are not beside the project");
    List<List<String>> rows =
        linesOf(folder.resolve("truth.tsv")).stream()
            .map(row -> List.of(row.split("\t", -1)))
            .toList();
    assertThat(rows).hasSizeGreaterThan(8);
    for (List<String> row : rows.subList(1, rows.size())) {
      String cause = row.get(rows.get(0).indexOf("cause"));
      List<String> gist = gist(diagnose(linesOf(folder.resolve(row.get(0)))));
      switch (cause) {
        case "none" -> assertThat(gist).as(row.get(0)).isEmpty();
        case "lbug" -> assertThat(gist).containsExactly("lbug");
        default ->
            assertThat(gist.get(0))
                .as(row.get(0))
                .startsWith(cause + " " + row.get(rows.get(0).indexOf("nid")) + " ");
      }
    }
  }

  @Test
  void noWayOfPastingChangesTheAnswer() {
    for (int seed = 0; seed < TRIES; seed++) {
      Dice dice = new Dice(seed);
      List<String> clean = sample(dice);
      List<String> lines = clean;
      for (UnaryOperator<String> change :
          List.<UnaryOperator<String>>of(
              line -> line.replaceFirst("\\d+:0:\\(\\S+\\(\\)\\) ", ""),
              line -> line.replaceAll("(?<=\\w)@(?=\\w)", " at "),
              line ->
                  line.replaceFirst(
                      "^\\[[^]]+\\](\\[ ?T\\d+\\])? ", "Mar  7 02:14:09 oss1 kernel: "),
              line -> line.startsWith("cn") ? line : "oss1: " + line)) {
        lines = dice.chance(0.4) ? lines.stream().map(change).toList() : lines;
      }
      int width = (int) dice.between(68, 160);
      lines =
          dice.pick(List.of(lines, Pasting.onScreen(lines, width), Pasting.inMail(lines, width)));
      lines = dice.chance(0.5) ? Pasting.quoted(lines) : lines;
      String text =
          "Hello,\n\nwe see this:\n"
              + String.join(dice.pick(List.of("\n", "\r\n")), lines)
              + "\n\nAny idea?";

      assertThat(gist(Diagnosed.of(text)))
          .as("seed %d:%n%s", seed, text)
          .isEqualTo(gist(diagnose(clean)));
    }
  }

  @Test
  void anyDamageGivesADiagnosisOrARefusal() throws IOException {
    for (int seed = 0; seed < TRIES; seed++) {
      Dice dice = new Dice(seed);
      List<String> lines = new ArrayList<>(sample(dice));
      lines.addAll(sample(dice));
      for (int harm = dice.below(20); harm >= 0; harm--) {
        int at = dice.below(lines.size());
        String line = lines.get(at);
        int cut = dice.below(line.length() + 1);
        String inserted = dice.pick(dice.chance(0.8) ? ODD_WORDS : lines);
        lines.set(
            at,
            line.substring(0, cut)
                + inserted
                + line.substring(Math.min(line.length(), cut + dice.below(30))));
      }
      Diagnosis diagnosis;
      try {
        diagnosis = diagnose(lines).withIncidentReplay(null);
      } catch (BadInput refusal) {
        assertThat(refusal).hasMessageStartingWith("log");
        continue;
      }
      assertThat(DiagnosisText.of(diagnosis, Path.of("s"))).doesNotContain("\u001b");
      assertThat(Json.MAPPER.readTree(DiagnosisJson.of(diagnosis, Path.of("s"))).has("incidents"))
          .isTrue();
      assertThat(DiagnosisReport.of("fuzz", diagnosis).html()).containsOnlyOnce("<script>");
    }
  }
}
