package lnetlab.logs.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.BadInput;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.DiagnosisJson;
import lnetlab.logs.diagnosis.DiagnosisReport;
import lnetlab.logs.diagnosis.DiagnosisText;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.logs.diagnosis.Logs;
import lnetlab.logs.diagnosis.PeerSummary;
import lnetlab.release.Release;
import lnetlab.testing.Pasting;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One incident, in each form that it can arrive in. */
class LogFormsTest {
  private static final LogFixtures.Logged INCIDENT =
      LogFixtures.run("rolling-window", Release.V2_15_60);
  private static final List<String> LINES = INCIDENT.mixed();
  private static final List<String> GIST = LogFixtures.gist(LogFixtures.diagnose(LINES));
  private static final Pattern PREFIX = Pattern.compile("^.*?:(\\d+)\\.(\\d{6}):0:0:0:");

  private static List<String> gistOf(byte[]... files) {
    return LogFixtures.gist(LogFixtures.diagnose(Map.of(), files));
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  @Test
  void pastingChangesNothing() {
    String pasted =
        LINES.stream()
            .map(line -> "\t >\u00A0" + line + "  \r\n\r\n# see kfilnd_tn_free()) here\r\n")
            .collect(Collectors.joining("", "\uFEFF{noformat}\r\n", "{noformat}"));

    assertThat(GIST).hasSize(2);
    assertThat(gistOf(pasted.getBytes(StandardCharsets.UTF_8))).isEqualTo(GIST);
    assertThat(gistOf(pasted.getBytes(StandardCharsets.UTF_16LE))).isEqualTo(GIST);
    assertThat(
            gistOf(
                ("caf\u00E9\n" + String.join("\n", LINES)).getBytes(StandardCharsets.ISO_8859_1)))
        .isEqualTo(GIST);
    assertThat(gistOf(String.join("\r", LINES).getBytes(StandardCharsets.UTF_8))).isEqualTo(GIST);
  }

  @ParameterizedTest
  @ValueSource(ints = {72, 80, 100, 132})
  void wrappingChangesNothing(int width) {
    List<String> archived = LINES.stream().map(line -> line.replace("@kfi", " at kfi")).toList();

    assertThat(gistOf(LogFixtures.bytes(Pasting.onScreen(LINES, width)))).isEqualTo(GIST);
    assertThat(gistOf(LogFixtures.bytes(Pasting.quoted(Pasting.inMail(archived, width)))))
        .isEqualTo(GIST);
  }

  @ParameterizedTest
  @ValueSource(longs = {100, -300, 5_000, -20_000, 1_000_000, -2_000_000})
  void aSkewIsEstimatedFromTheLog(long micros) {
    Diagnosis diagnosis =
        LogFixtures.diagnose(
            LINES.stream()
                .map(
                    line ->
                        INCIDENT.linesByNode().get(1).contains(line)
                            ? LogFixtures.ahead(line, micros)
                            : line)
                .toList());

    assertThat(LogFixtures.timelessGist(diagnosis))
        .isEqualTo(LogFixtures.timelessGist(LogFixtures.diagnose(LINES)));
    assertThat(diagnosis.skews()).containsExactly(Map.entry("1@kfi", micros * Time.MICROSECOND));
  }

  @Test
  void peopleGetDatesAndScriptsKeepSeconds() {
    Diagnosis diagnosis = LogFixtures.diagnose(LINES);

    assertThat(DiagnosisText.of(diagnosis, Path.of("s")))
        .contains("at 2023-11-14 22:")
        .doesNotContain("1700000");
    assertThat(DiagnosisReport.of("log", diagnosis).html().replaceAll("(?s)<pre>.*?</pre>", ""))
        .contains("Nov 14 22:")
        .doesNotContain("1700000");
    assertThat(DiagnosisJson.of(diagnosis, Path.of("s"))).contains("\"at\": 1700000");
  }

  @Test
  void filesMayBeApartPackedOrOverlapping() throws IOException {
    List<byte[]> apart = INCIDENT.linesByNode().values().stream().map(LogFixtures::bytes).toList();

    assertThat(gistOf(gzip(apart.get(1)), apart.get(0))).isEqualTo(GIST);
    assertThat(gistOf(apart.get(0), LogFixtures.bytes(LINES))).isEqualTo(GIST);
  }

  @Test
  void gzipThatEndsBeforeItsFirstLineIsNotTakenForALogWithoutKfilnd() throws IOException {
    byte[] stub = Arrays.copyOf(gzip(LogFixtures.bytes(LINES)), 40);
    assertThatThrownBy(() -> LogFixtures.diagnose(Map.of(), stub))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("cut short");
  }

  @Test
  void linesMayBeUnsortedAcrossCpus() {
    List<String> byCpu = new ArrayList<>(LINES);
    byCpu.sort(
        Comparator.comparingInt(
            line -> line.substring(0, line.indexOf('(')).substring(18).hashCode() % 7));

    assertThat(byCpu).isNotEqualTo(LINES);
    assertThat(LogFixtures.gist(LogFixtures.diagnose(byCpu))).isEqualTo(GIST);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[%1$ts.%2$s] LNet: 12:0:",
        "%1$tFT%1$tT.%2$s+00:00 oss1 kernel: [ 55.1] LNetError: 12:0:"
      })
  void consoleLinesGiveTheSameFindings(String form) {
    List<String> console =
        LINES.stream()
            .map(
                line ->
                    PREFIX
                        .matcher(line)
                        .replaceFirst(
                            found ->
                                String.format(
                                    Locale.ROOT,
                                    form,
                                    Instant.ofEpochSecond(Long.parseLong(found.group(1)))
                                        .atZone(ZoneOffset.UTC),
                                    found.group(2))))
            .toList();

    assertThat(LogFixtures.gist(LogFixtures.diagnose(console))).isEqualTo(GIST);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Nov  5 16:03:39 oss1 kernel: LNetError: 12:0:",
        "[Sun Nov  5 16:03:39 2023] LNetError: 12:0:",
        "LNetError: 12:0:"
      })
  void theConsolesErrorsAloneShowAnLbug(String prefix) {
    List<String> console =
        LogFixtures.run("data-then-lost-ack", Release.V2_15_57).mixed().stream()
            .filter(line -> !line.startsWith("00000800:00000200"))
            .map(line -> PREFIX.matcher(line).replaceFirst(prefix))
            .toList();
    Diagnosis diagnosis = LogFixtures.diagnose(console);

    assertThat(diagnosis.findings()).extracting(LogFinding::ticket).containsExactly("LU-16989");
    assertThat(LogFixtures.replayOf(diagnosis)).isEmpty();
  }

  @Test
  void skewSetsAClockRight() {
    byte[] behind =
        LogFixtures.bytes(
            LINES.stream()
                .map(line -> line.contains(" 1@kfi:") ? line.replace(":1700000", ":1699999") : line)
                .toList());

    assertThat(LogFixtures.diagnose(Map.of(), behind).warnings())
        .singleElement()
        .asString()
        .contains("--skew 1@kfi=-999.9999");
    assertThat(
            LogFixtures.diagnose(Map.of(Nid.parse("1@kfi"), -400 * Time.SECOND), behind).warnings())
        .singleElement()
        .asString()
        .contains("--skew 1@kfi=-999.9999");
    assertThat(
            LogFixtures.gist(
                LogFixtures.diagnose(Map.of(Nid.parse("1@kfi"), -1000 * Time.SECOND), behind)))
        .isEqualTo(GIST);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "17@kfi(17@kfi) <- 10.0.0.1@o2ib : PUT - routed|routed",
        "17@kfi(18@kfi:<?>) -> 1@kfi(1@kfi:2@kfi) <?> : GET try# 0|multi-rail",
        "17@kfi(17@kfi) <- 1@kfi : PUT - for me|"
      })
  void warnsOfTrafficThatIsNotModelled(String trace, @Nullable String kind) {
    List<String> lines = new ArrayList<>(LINES);
    lines.add(
        "00000400:00000200:0.0:1700000001.000000:0:0:0:(lib-move.c:1:lnet_parse()) TRACE: "
            + trace);

    assertThat(LogFixtures.diagnose(lines).warnings())
        .hasSize(kind == null ? 0 : 1)
        .allMatch(
            each -> each.startsWith("log-0:" + lines.size() + ": this is " + kind + " traffic"));
  }

  @Test
  void countsWhatItSkips() {
    List<String> lines =
        new ArrayList<>(LINES.stream().filter(line -> line.contains("event status")).toList());
    lines.addAll(List.of("", "a comment", lines.get(0).replace("@kfi", "@")));

    assertThat(LogFixtures.diagnose(lines).counts().skipped()).isEqualTo(3);
  }

  @Test
  @Timeout(10)
  void refusesAnEndlessLineQuickly() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            Arrays.fill(into, offset, offset + length, (byte) 'x');
            return length;
          }
        };
    try (Logs logs = new Logs(new DriverAnalysis.Options(Map.of(), null))) {
      assertThatThrownBy(() -> logs.read("endless", endless))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining(
              "endless:1: the line is longer than the limit of 65,536 characters");
    }
  }

  @Test
  void countsEachTimeoutOnTheConsoleThoughIdsAreReused() {
    List<String> console =
        LINES.stream().filter(line -> line.contains("Bulk operation timeout")).toList();

    assertThat(LogFixtures.diagnose(console).peers())
        .extracting(PeerSummary::timeouts)
        .containsExactly(2L);
  }
}
