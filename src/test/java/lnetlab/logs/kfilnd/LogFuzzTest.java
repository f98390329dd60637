package lnetlab.logs.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.DiagnosisJson;
import lnetlab.logs.diagnosis.DiagnosisReport;
import lnetlab.logs.diagnosis.DiagnosisText;
import lnetlab.release.Release;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Assertions;

/** Whatever a log holds, the answer is a diagnosis or a refusal that names the file, and soon. */
class LogFuzzTest {
  private static final List<List<String>> SEEDS =
      List.of(
          LogFixtures.run("rolling-window", Release.V2_15_60).mixed(),
          LogFixtures.run("late-request", Release.V2_15_61).mixed(),
          LogFixtures.run("no-faults", Release.V2_17_0).mixed(),
          LogFixtures.run("status-before-ack", Release.V2_15_60).mixed(),
          LogFixtures.run("lost-ack-then-data", Release.V2_15_57).mixed());

  private static final List<String> ODD_WORDS =
      List.of(
          "",
          "0",
          "-1",
          "4000000000",
          "99999999999999999999",
          "0xffffffffffffffff",
          "1@kfi",
          "17@kfi",
          "->",
          "<-",
          "())",
          "(",
          ":",
          "TN",
          "LBUG",
          "TN_EVENT_TAG_RX_OK",
          "TN_EVENT_TAG_RX_FAIL",
          "TN_STATE_IDLE",
          "\u001b[2J",
          "9".repeat(20_000));

  private static void survives(byte[] log) {
    Assertions.assertTimeoutPreemptively(
        Duration.ofSeconds(30),
        () -> {
          Diagnosis diagnosis;
          try {
            diagnosis = LogFixtures.diagnose(Map.of(), log);
          } catch (BadInput refusal) {
            assertThat(refusal).hasMessageStartingWith("log-0");
            return;
          }

          assertThat(DiagnosisText.of(diagnosis, Path.of("s"))).doesNotContain("\u001b");
          assertThat(
                  Json.MAPPER.readTree(DiagnosisJson.of(diagnosis, Path.of("s"))).has("findings"))
              .isTrue();
          assertThat(DiagnosisReport.of("fuzz", diagnosis).html()).contains("</html>");
        });
  }

  @Property(tries = 200, seed = "17271")
  void anyBytes(@ForAll @Size(max = 400) byte[] bytes, @ForAll boolean likeGzip) {
    ByteBuffer log = ByteBuffer.allocate(bytes.length + 3);
    survives(
        log.put(likeGzip ? new byte[] {0x1f, (byte) 0x8b, 8} : new byte[3]).put(bytes).array());
  }

  @Property(tries = 300, seed = "17271", shrinking = ShrinkingMode.OFF)
  void anyDamageToARealLog(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<String> lines = new ArrayList<>(SEEDS.get(random.nextInt(SEEDS.size())));
    for (int harm = 1 + random.nextInt(60); harm > 0; harm--) {
      int at = random.nextInt(lines.size());
      String line = lines.get(at);
      String other = lines.get(random.nextInt(lines.size()));
      List<MatchResult> words = Pattern.compile("[\\w@<>-]+|$").matcher(line).results().toList();
      MatchResult word = words.get(random.nextInt(words.size()));
      lines.set(
          at,
          switch (random.nextInt(5)) {
            case 0 -> "";
            case 1 -> other;
            case 2 -> line.substring(0, word.start());
            case 3 ->
                other.substring(0, other.indexOf('(') + 1) + line.substring(line.indexOf('(') + 1);
            default ->
                line.substring(0, word.start())
                    + ODD_WORDS.get(random.nextInt(ODD_WORDS.size()))
                    + line.substring(word.end());
          });
    }
    survives(LogFixtures.bytes(lines));
  }
}
