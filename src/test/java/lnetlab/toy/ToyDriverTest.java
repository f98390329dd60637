package lnetlab.toy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lnetlab.lnd.Driver;
import lnetlab.logs.DriverLogWriter;
import lnetlab.testing.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A driver needs nothing outside its own folder but its registration. */
class ToyDriverTest {
  @TempDir Path folder;

  /** The registration is only on this one JVM's class path. */
  private String lnetlab(int exit, String... args) throws IOException, InterruptedException {
    Path services = Files.createDirectories(folder.resolve("registration/META-INF/services"));
    Files.writeString(services.resolve(Driver.class.getName()), ToyDriver.class.getName());
    Files.writeString(services.resolve(DriverLogWriter.class.getName()), ToyDriver.class.getName());
    String path =
        System.getProperty("java.class.path") + File.pathSeparator + folder.resolve("registration");
    try (Launch launch =
        Launch.start(folder.resolve(args[0]), Map.of(), List.of("-cp", path), args)) {
      assertThat(launch.exitCode()).as(launch.errors()).isEqualTo(exit);
      return Files.readString(launch.folder().resolve("stdout"));
    }
  }

  @Test
  void theSearchFindsItsFlawAndARunTellsOfItWithItsOwnFixReleaseAndLog()
      throws IOException, InterruptedException {
    Path scenario =
        Files.writeString(
            folder.resolve("toy.yaml"),
            """
            driver: 9.0.0
            nodes: {a: {nid: 10.0.0.1@toy}, b: {nid: 10.0.0.2@toy}}
            workload: [{id: it, op: put, from: a, to: b}]
            chaos: {kinds: [delay, drop], max_faults: 1}
            """);
    Path found = folder.resolve("found");
    assertThat(
            lnetlab(1, "explore", scenario.toString(), "--exhaustive", "--out", found.toString()))
        .contains("lbug: a lost the parcel of it", "The search is complete");

    Path ran = folder.resolve("ran");
    Path finding = found.resolve("findings/1-lbug/scenario.yaml");
    assertThat(finding).content().contains("kind: link-down, nid: 10.0.0.1@toy");
    assertThat(finding.resolveSibling("ticket.md")).content().contains("ip link set toy0 down");
    assertThat(
            lnetlab(
                0, "run", finding.toString(), "--engine", "sim", "--dk", "--out", ran.toString()))
        .contains("Prevented by report-failure (TOY-1, first in 9.1.0)", "is safe is 9.1.0");
    assertThat(ran.resolve("report.html"))
        .content()
        .contains("it: PARCEL, initiator on a", "parcel for it");
    assertThat(ran.resolve("dk/a.log")).content().contains("(toy.c:0:toy_event()) Panicked");
  }
}
