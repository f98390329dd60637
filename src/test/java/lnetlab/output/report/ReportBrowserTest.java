package lnetlab.output.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.logs.diagnosis.DiagnosisReport;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.Logs;
import lnetlab.output.dk.DkLines;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Opens reports from disk in headless Chromium. It skips where that is not on the path. */
class ReportBrowserTest {
  private static final String MARKUP =
      "</pre></title></script><img src=x><script>document.title=1</script>";

  private static @Nullable ChromeDriver running;

  private static Optional<File> onPath(String... names) {
    return Stream.of(
            Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1))
        .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst();
  }

  private static ChromeDriver open(Path folder, String html) throws IOException {
    Optional<File> browser = onPath("chromium", "chromium-browser", "google-chrome");
    Optional<File> driver = onPath("chromedriver");
    assumeTrue(
        browser.isPresent() && driver.isPresent(), "chromium and chromedriver are not on the path");
    if (running == null) {
      ChromeOptions options =
          new ChromeOptions()
              .setBinary(browser.orElseThrow())
              .addArguments(
                  "--headless",
                  "--disable-gpu",
                  "--disable-quic",
                  "--no-first-run",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--disable-dev-shm-usage",
                  "--window-size=1400,1000");
      if ("root".equals(System.getProperty("user.name"))) {
        // Chromium does not start as root with its sandbox.
        options.addArguments("--no-sandbox");
      }
      running =
          new ChromeDriver(
              new ChromeDriverService.Builder().usingDriverExecutable(driver.orElseThrow()).build(),
              options);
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
