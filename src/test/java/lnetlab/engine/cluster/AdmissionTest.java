package lnetlab.engine.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import com.typesafe.config.Config;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import lnetlab.engine.cluster.actor.Certificates;
import lnetlab.engine.cluster.actor.ConductorSystem;
import lnetlab.engine.cluster.actor.HostPort;
import lnetlab.engine.cluster.actor.Network;
import lnetlab.engine.cluster.actor.RunSecret;
import lnetlab.fabric.actor.TransportActor;
import lnetlab.fabric.actor.TransportEvent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Whose messages a run's JVM takes. */
class AdmissionTest {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  private final List<String> senders = new CopyOnWriteArrayList<>();

  @Test
  void onlyAJvmWithTheRunsSecretIsHeard() throws IOException {
    List<String> logged = new CopyOnWriteArrayList<>();
    AppenderBase<ILoggingEvent> log =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            IThrowableProxy cause = event.getThrowableProxy();
            logged.add(event.getFormattedMessage() + (cause == null ? "" : cause.getMessage()));
          }
        };
    // Another test's thread may still be starting the logging.
    await()
        .atMost(LONGEST_WAIT)
        .until(() -> LoggerFactory.getILoggerFactory() instanceof LoggerContext);
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    log.start();
    root.addAppender(log);
    RunSecret secret = RunSecret.create();
    try (ConductorSystem run = start(secret.onLoopback());
        ConductorSystem member = start(secret.onLoopback())) {
      try (ConductorSystem outsider = start(RunSecret.create().onLoopback())) {
        send(outsider, run);
        await()
            .atMost(LONGEST_WAIT)
            .until(
                () ->
                    logged.stream()
                        .anyMatch(line -> line.matches("(?s).*(certificate_unknown|PKIX).*")));
      }
      assertHangsUpOnPlainText(run);
      send(member, run);
      await().atMost(LONGEST_WAIT).until(() -> !senders.isEmpty());
      assertThat(senders).singleElement().asString().startsWith(member.address());
      assertThat(logged).noneMatch(line -> line.contains(secret.text()));
    } finally {
      root.detachAppender(log);
    }
  }

  @Test
  @Tag("slow")
  void theManualsRecipeMakesCertificatesThatWork(@TempDir Path folder) throws Exception {
    assumeTrue(
        new ProcessBuilder("sh", "-c", "command -v openssl").start().waitFor() == 0,
        "the recipe needs openssl");
    String recipe =
        Files.readString(Path.of("../docs/hosts.md"))
            .replaceFirst("(?s).*?## Certificates.*?```sh\n(.*?)```.*", "$1");
    Path said = folder.resolve("said");
    Process shell =
        new ProcessBuilder("sh", "-ec", recipe)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(said.toFile())
            .start();
    assertThat(shell.waitFor()).as(Files.readString(said)).isZero();

    Path certs = folder.resolve("certs");
    Certificates.load(certs);
    X509Certificate own =
        (X509Certificate)
            CertificateFactory.getInstance("X.509")
                .generateCertificate(
                    new ByteArrayInputStream(Files.readAllBytes(certs.resolve("tls.crt"))));
    // HTTPS matches an address only against a name of type 7, and a host against one of type 2.
    assertThat(own.getSubjectAlternativeNames())
        .contains(List.of(7, "10.0.0.3"), List.of(7, "127.0.0.1"), List.of(2, "localhost"));
    Config settings = new Network(new HostPort("127.0.0.1", 0), "127.0.0.1", certs).settings();
    try (ConductorSystem one = start(settings);
        ConductorSystem other = start(settings)) {
      send(one, other);
      await().atMost(LONGEST_WAIT).until(() -> !senders.isEmpty());
    }
  }

  private ConductorSystem start(Config settings) {
    return new ConductorSystem(
        settings,
        LONGEST_WAIT,
        event -> {
          if (event instanceof TransportEvent.Received received) {
            senders.add(received.from());
          }
        });
  }

  private static void send(ConductorSystem from, ConductorSystem to) {
    from.halt(TransportActor.addressIn(to.address()), false);
  }

  /** One that had let the caller in would wait for more. */
  private static void assertHangsUpOnPlainText(ConductorSystem run) throws IOException {
    try (Socket plain =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(run.address()).getPort())) {
      plain.setSoTimeout((int) LONGEST_WAIT.toMillis());
      // Artery's greeting, its first stream, and the start of a frame of 100,000 bytes.
      plain
          .getOutputStream()
          .write(
              ByteBuffer.allocate(4096)
                  .order(ByteOrder.LITTLE_ENDIAN)
                  .put("AKKA".getBytes(StandardCharsets.UTF_8))
                  .put((byte) 1)
                  .putInt(100_000)
                  .array());
      assertThat(plain.getInputStream().readAllBytes())
          .as("at most a TLS alert")
          .hasSizeLessThan(16);
    }
  }
}
