package lnetlab.output.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.api.Lnetlab;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.logs.diagnosis.DiagnosisReport;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.Logs;
import lnetlab.logs.dk.DkLines;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Browser;
import lnetlab.testing.Lab;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

/** Opens reports from disk in headless Chromium. It skips where that is not on the path. */
@Tag("slow")
class ReportBrowserTest {
  private static final String MARKUP =
      "</pre></title></script><img src=x><script>document.title=1</script>";

  private static @Nullable ChromeDriver running;

  private static ChromeDriver open(Path folder, String html) throws IOException {
    if (running == null) {
      running = Browser.start(folder);
    }
    running.get(Files.writeString(folder.resolve("report.html"), html).toUri().toString());
    return running;
  }

  @AfterAll
  static void quit() {
    if (running != null) {
      running.quit();
      running = null;
    }
  }

  private static Scenario lateWrite() {
    return Scenario.load(Path.of("test/resources/cases/late-write.yaml"));
  }

  @Test
  void clickingATransactionShowsItsStatesAndLogLines(@TempDir Path folder) throws IOException {
    ChromeDriver page = open(folder, RunReport.html(Sim.run(lateWrite())));
    WebElement detail = page.findElement(By.id("detail"));
    assertThat(page.findElement(By.id("verdict")).getText()).startsWith("VIOLATED");
    assertThat(page.findElement(By.className("story")).getText())
        .contains("matches the receive of second");
    assertThat(detail.isDisplayed()).isFalse();

    page.findElement(By.cssSelector("#sequence .bar.wrong")).click();
    assertThat(detail.getText())
        .contains("first: BULK_GET_REQ, target on client", "WAIT_TAG_RMA_COMP", "Posted write");

    page.findElement(By.id("close")).click();
    assertThat(detail.isDisplayed()).isFalse();

    page.findElement(By.cssSelector("#tags .bar.failed")).click();
    assertThat(detail.getText())
        .contains("initiator on server", "Bulk operation timeout")
        .doesNotContain("Posted write");

    page.findElement(By.tagName("body")).sendKeys(Keys.ESCAPE);
    assertThat(detail.isDisplayed()).isFalse();
    assertThat(page.executeScript("return performance.getEntriesByType('resource').length"))
        .isEqualTo(0L);
  }

  private static List<?> overlapsIn(ChromeDriver page) {
    return (List<?>)
        page.executeScript(
            """
            const faults = [];
            for (const chart of document.querySelectorAll("svg")) {
              const frame = chart.getBoundingClientRect();
              const labels = [...chart.querySelectorAll("text")]
                .filter(text => text.textContent.trim())
                .map(text => ({words: text.textContent, box: text.getBoundingClientRect()}));
              labels.forEach(({words, box}, i) => {
                if (box.left < frame.left || box.right > frame.right) {
                  faults.push(words + " is cut off");
                }
                labels.slice(0, i)
                  .filter(({box: other}) => box.left < other.right && other.left < box.right
                    && box.top < other.bottom && other.top < box.bottom)
                  .forEach(other => faults.push(words + " overlaps " + other.words));
              });
            }
            return faults;
            """);
  }

  static Stream<Arguments> busyPages() {
    String clients =
        """
        driver: 2.15.60
        nodes: {server: {nid: 17@kfi}, client: {nid: 100@kfi, count: 64}}
        workload: [{id: load, op: get, from: server, to: client, count: 8, every: 10s}]
        chaos: {max_faults: 40, max_delay: 200s}
        """;
    String wide = "W".repeat(90);
    String named =
        "nodes: {%1$s: {nid: 1@kfi}, 節点: {nid: 2@kfi}}\nworkload: [{id: %1$s, op: get, from: %1$s, to: 節点, count: 12, concurrency: 12}]"
            .formatted(wide);
    Stream<Arguments> catalogue =
        Boolean.getBoolean("browser.catalogue")
            ? Lab.catalogue().stream()
                .map(file -> runOf(file.toString(), new Lab(Scenario.load(file))))
            : Stream.empty();
    return Stream.concat(
        catalogue,
        Stream.of(
            runOf("64 clients", Lab.of(clients)),
            runOf("a routed failure", Lab.file("sites/router-dies").set("lnet.lnet_retry_count=0")),
            runOf("long names", Lab.of(named)),
            Arguments.of(
                "an assessment",
                new AssessmentPage(
                        Lnetlab.load(Lab.CATALOGUE.resolve("sites/login-nodes.yaml"))
                            .assess(Duration.ofSeconds(5)),
                        Lab.file("sites/login-nodes").scenario())
                    .html()),
            Arguments.of(
                "a sweep",
                new SweepPage(
                        Lnetlab.parse(
                                Lab.PAIR
                                    + "workload: [{op: get, from: server, to: client}]\nchaos: {}")
                            .sweep()
                            .seeds(1, 5)
                            .vary("name", wide, "b", "c")
                            .vary("driver", "2.16.0", "2.17.0")
                            .run())
                    .html())));
  }

  private static Arguments runOf(String name, Lab lab) {
    return Arguments.of(name, RunReport.html(Sim.run(lab.scenario())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("busyPages")
  void noLabelsOverlap(String name, String html, @TempDir Path folder) throws IOException {
    ChromeDriver page = open(folder, html);

    assertThat(page.findElements(By.cssSelector("svg text, .frames td")))
        .as(name)
        .hasSizeGreaterThan(2);
    assertThat(overlapsIn(page)).isEmpty();
  }

  @Test
  void markupInAScenarioStaysText(@TempDir Path folder) throws IOException {
    Scenario scenario =
        Scenario.of(
            lateWrite()
                .document()
                .edit(root -> root.putAll(Map.of("name", MARKUP, "description", MARKUP))));
    ChromeDriver page = open(folder, RunReport.html(Sim.run(scenario)));

    assertThat(page.getTitle()).startsWith(MARKUP);
    assertThat(page.findElement(By.id("title")).getText()).isEqualTo(MARKUP);
    assertThat(page.findElements(By.cssSelector("img, script"))).hasSize(1);
  }

  @Test
  void markupInALogStaysText(@TempDir Path folder) throws IOException {
    StringBuilder log = new StringBuilder();
    Scenario scenario = lateWrite();
    Sim.replay(
        scenario,
        Time.NEVER,
        new DkLines(scenario, (node, tn, text) -> log.append(MARKUP).append(text).append('\n')));
    try (Logs logs = new Logs(new DriverAnalysis.Options(Map.of(), null))) {
      logs.read(MARKUP, new ByteArrayInputStream(log.toString().getBytes(StandardCharsets.UTF_8)));
      ChromeDriver page = open(folder, DiagnosisReport.of("log", logs.diagnose()).html());
      page.findElement(By.cssSelector("#claims summary")).click();

      assertThat(page.findElement(By.id("claims")).getText())
          .contains("LU-17271", MARKUP + "00000800");
      assertThat(page.findElements(By.cssSelector("img, script"))).hasSize(1);
    }
  }
}
