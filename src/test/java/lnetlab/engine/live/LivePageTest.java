package lnetlab.engine.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import lnetlab.api.Lnetlab;
import lnetlab.engine.live.api.Access;
import lnetlab.engine.live.api.ControlClient;
import lnetlab.testing.Browser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;

/**
 * A user steers a site from its page, while another user of the machine takes the port that a node
 * has left.
 */
@Tag("slow")
class LivePageTest {
  private static final String SITE =
      """
    name: <img src=x>site
    nodes:
      cn: {nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: rtr}]}
      rtr: {nids: [10.1.255.1@o2ib1, 10.2.255.1@o2ib2], forwarding: true}
      oss: {nids: [10.2.0.1@o2ib2, 10.2.1.1@o2ib2], routes: [{net: o2ib1, gateway: rtr}]}
    switches: {leaf: [10.2.0.1@o2ib2]}
    """;

  @TempDir Path folder;
  private ChromeDriver page;

  @Test
  void aRouterIsPoweredOffAndOnFromThePageAndTheRecordingReplays() throws Exception {
    page = Browser.start(folder);
    try (Program up = start()) {
      Access access = Access.read(folder.resolve("access.json")).orElseThrow();
      ControlClient api = new ControlClient(access.url(), access.token(), null);
      page.get(api.pageUrl());
      awaitText("node-0", "to o2ib2 by rtr: up");
      assertThat(page.getCurrentUrl()).doesNotContain(access.token());
      page.navigate().refresh();
      awaitText("title", "<img src=x>site");

      submit("workload", "from", "cn", "to", "nobody");
      awaitText("answer", "unknown node 'nobody'");
      submit("workload", "to", "oss");
      awaitText("node-0", "oss: FULL");
      submit("link", "target", "leaf");
      awaitText("node-2", "10.2.0.1@o2ib2, down");
      assertThat(api.call("GET", "/status", null, Status.class).links())
          .hasSize(4)
          .noneMatch(Status.LinkState::cut);
      press("clear-0");
      awaitText("node-2", "10.2.0.1@o2ib2, up");

      submit("speed", "speed", "20");
      press("power-1");
      awaitText("node-0", "to o2ib2 by rtr: down");
      press("power-1");
      awaitText("node-0", "to o2ib2 by rtr: up");
      assertThat(page.switchTo().activeElement().getDomAttribute("id")).isEqualTo("power-1");
      submit("command", "node", "cn");
      awaitText("output", "gateway: 10.1.255.1@o2ib1");
      submit("link", "target", "10.1.0.1@o2ib1", "latency", "1ms");
      awaitText("node-0", "degraded");
      submit("partition", "one", "cn", "other", "rtr", "length", "5s");
      awaitText("answer", "partition between cn and rtr");
      assertThat(page.findElement(By.id("events")).getDomProperty("textContent"))
          .doesNotContainPattern("succeeds(?!, after)");
      assertThat(page.findElements(By.tagName("img"))).isEmpty();

      submit("speed", "speed", "0");
      awaitText("answer", "paused");
      press("download");
      Program.waitUntil(
          "the recording is downloaded", () -> Files.exists(folder.resolve("recording.yaml")));
      api.call("POST", "/down", null, Order.Done.class);
      up.assertEndsWith(0);
      assertThat(Lnetlab.load(folder.resolve("recording.yaml")).run().digest())
          .isEqualTo(Program.resultIn(folder.resolve("out")).digest());
    } finally {
      page.quit();
    }
  }

  @Test
  void whoTakesThePortOfAPoweredOffNodeCanNeitherReadNorChangeTheRun() throws Exception {
    try (Program up = start()) {
      Access access = Access.read(folder.resolve("access.json")).orElseThrow();
      ControlClient api = new ControlClient(access.url(), access.token(), null);
      api.call(
          "POST",
          "/operations",
          Map.of("op", "get", "from", "cn", "to", "oss", "every", "100ms", "for", "1h"),
          Order.Done.class);
      int routers = portIn("node-1-rtr.log");
      api.call("POST", "/nodes/rtr/power-off", null, Order.Done.class);

      try (ServerSocket taken = new ServerSocket(routers, 50, InetAddress.getLoopbackAddress())) {
        taken.setSoTimeout(120_000);
        // Whoever calls there gives no more than a TLS greeting. Artery's own frames would name the
        // actor system.
        try (Socket caller = taken.accept()) {
          caller.shutdownOutput();
          byte[] heard = caller.getInputStream().readAllBytes();
          assertThat(heard).startsWith(0x16, 0x03);
          assertThat(new String(heard, StandardCharsets.ISO_8859_1))
              .doesNotContain("AKKA", "lnetlab");
        }
      }

      // When it calls a node, that hangs up. One that had let it in would wait for the rest of the
      // frame.

      try (Socket forger =
          trustingAnyone()
              .getSocketFactory()
              .createSocket(InetAddress.getLoopbackAddress(), portIn("node-0-cn.log"))) {
        forger.setSoTimeout(120_000);
        assertThatThrownBy(
                () -> {
                  forger.getOutputStream().write("AKKA".getBytes(UTF_8));
                  assertThat(forger.getInputStream().read()).isEqualTo(-1);
                  throw new EOFException();
                })
            .isInstanceOfAny(SSLException.class, SocketException.class, EOFException.class);
      }

      assertThat(api.call("GET", "/status", null, Status.class).nodes())
          .extracting(Status.NodeState::on)
          .containsExactly(true, false, true);
      api.call("POST", "/down", null, Order.Done.class);
      up.assertEndsWith(0);
      assertThat(Lnetlab.load(folder.resolve("out/recording.yaml")).run().digest())
          .isEqualTo(Program.resultIn(folder.resolve("out")).digest());
    }
  }

  private Program start() throws IOException {
    Program up =
        new Program(
            folder.resolve("up.log"),
            "up",
            Files.writeString(folder.resolve("site.yaml"), SITE),
            "--out",
            folder.resolve("out"),
            "--access",
            folder.resolve("access.json"));
    up.awaitOutput("The cluster is up");
    return up;
  }

  private static SSLContext trustingAnyone() throws GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        null,
        new TrustManager[] {
          new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type) {}

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type) {}

            @Override
            public X509Certificate[] getAcceptedIssuers() {
              return new X509Certificate[0];
            }
          }
        },
        null);
    return context;
  }

  private int portIn(String log) {
    return Pattern.compile("listening on address \\[akka://lnetlab@127.0.0.1:(\\d+)")
        .matcher(Program.textOf(folder.resolve("out/logs").resolve(log)))
        .results()
        .map(found -> Integer.parseInt(found.group(1)))
        .findFirst()
        .orElseThrow();
  }

  private void awaitText(String id, String text) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () ->
                assertThat(
                        String.valueOf(
                            page.executeScript(
                                "return document.getElementById(arguments[0])?.textContent", id)))
                    .contains(text));
  }

  /** With the keyboard alone. */
  private void press(String id) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                Boolean.TRUE.equals(
                    page.executeScript(
                        "const button = document.getElementById(arguments[0]); button?.focus(); return button !== null",
                        id)));
    new Actions(page).sendKeys(Keys.ENTER).perform();
  }

  private void submit(String form, String... namesAndTexts) {
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      WebElement field = page.findElement(By.id(form)).findElement(By.name(namesAndTexts[i]));
      field.clear();
      field.sendKeys(namesAndTexts[i + 1]);
    }
    page.findElement(By.id(form)).findElement(By.tagName("button")).sendKeys(Keys.ENTER);
  }
}
