package lnetlab.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the tools of 2.15.8 printed on a real site. The recordings are not in this repository. */
class OldCommandSamplesTest {
  private static final Path SAMPLES = Path.of("../../shared/lnet/2.15/outputs");

  private static final String SITE =
      """
      driver: 2.15.8
      nodes:
        client: {nids: [10.0.1.1@o2ib1, 10.0.1.2@o2ib1], routes: [{net: tcp2, gateway: router}]}
        router: {nids: [10.0.1.11@o2ib1, 10.0.2.11@tcp2], forwarding: true}
        server: {nids: [10.0.2.3@tcp2], routes: [{net: o2ib1, gateway: router}]}
      commands:
        - {at: 1s, node: client, run: lnetctl discover 10.0.2.3@tcp2}
        - {at: 5s, node: %s, run: lnetctl %s}
      """;

  /** Counts depend on the traffic, and the names of devices are made up. */
  private static String shapeOf(String text) {
    return text.replaceAll("(?m): (-?\\d+|(eth|ib)\\d)$", ": N").strip();
  }

  @ParameterizedTest
  @CsvSource({
    "discover.client, discover 10.0.2.3@tcp2",
    "ping.client, ping 10.0.2.3@tcp2",
    "export.client, export",
    "export.router, export",
    "export-backup.router, export --backup",
    "export-backup.server, export --backup",
    "global-show.client, global show",
    "net-show-v.server, net show -v",
    "net-show-v4.client, net show -v 4",
    "peer-show-v.router, peer show -v",
    "peer-show-v4.client, peer show -v 4",
    "route-show-v.client, route show -v",
    "routing-show.router, routing show",
    "stats-show.router, stats show"
  })
  void itHasTheSameKeysInTheSameLayout(String sample, String line) throws IOException {
    assumeTrue(Files.isDirectory(SAMPLES), "the recorded outputs are not here");
    List<CommandFact.CommandEnded> ends =
        Lab.of(SITE.formatted(sample.substring(sample.indexOf('.') + 1), line))
            .run()
            .facts(CommandFact.CommandEnded.class);
    assertThat(shapeOf(ends.get(1).answer().text()))
        .isEqualTo(shapeOf(Files.readString(SAMPLES.resolve(sample + ".yaml"))));
  }
}
