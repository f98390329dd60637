package lnetlab.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import lnetlab.app.lnetctl.Answer;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds what each command prints against what the real tool printed on a site like this one. */
class CommandSamplesTest {
  private static final Path SAMPLES = Path.of("../../shared/lnet/outputs");

  /** The counts depend on how much traffic there had been. */
  private static final String TRAFFIC =
      "(?m)((?:_count|_length|put|get|reply|ack|min_?\\w*credits|msgs_max|rst_alloc|peer state): )\\d+$";

  private static final String SITE =
      """
      lnet: {lnet_transaction_timeout: 10, tiny_router_buffers: 512, small_router_buffers: 4096, large_router_buffers: 256}
      nodes:
        a: {nids: [10.0.1.1@tcp1, 10.0.1.2@tcp1]}
        c: {nids: [10.0.1.5@tcp1, 10.0.1.6@tcp1], lnet: {lnet_transaction_timeout: 150}}
        d: {nids: [10.0.1.3@tcp1, 10.0.1.4@tcp1]}
        e: {nids: [10.0.1.7@tcp1]}
        r1: {nids: [10.0.1.11@tcp1, 10.0.2.11@tcp2], forwarding: true}
        b: {nids: [10.0.2.3@tcp2]}
      faults:
        - {kind: pause, node: d, at: 30s, until: 90s}
      commands:
        - {at: 1s, node: c, run: lnetctl discover 10.0.1.1@tcp1}
        - {at: 1s, node: r1, run: lnetctl discover 10.0.1.1@tcp1 10.0.2.3@tcp2}
        - {id: ping.failed-no-route, at: 1s, node: a, run: lnetctl ping 10.0.2.3@tcp2}
        - {id: ping.ok, at: 2s, node: e, run: lnetctl ping 10.0.1.3@tcp1}
        - {id: discover.ok, at: 3s, node: e, run: lnetctl discover 10.0.1.3@tcp1}
        - {id: export.multirail-client, at: 5s, node: c, run: lnetctl export}
        - {id: export-backup.multirail-client, at: 5s, node: c, run: lnetctl export --backup}
        - {id: global-show.multirail-client, at: 5s, node: c, run: lnetctl global show}
        - {id: net-show.multirail-client, at: 5s, node: c, run: lnetctl net show}
        - {id: net-show-v.multirail-client, at: 5s, node: c, run: lnetctl net show -v}
        - {id: net-show-v2.multirail-client, at: 5s, node: c, run: lnetctl net show -v 2}
        - {id: net-show-v3.multirail-client, at: 5s, node: c, run: lnetctl net show -v 3}
        - {id: net-show-v4.multirail-client, at: 5s, node: c, run: lnetctl net show -v 4}
        - {id: peer-show.multirail-client, at: 5s, node: c, run: lnetctl peer show}
        - {id: peer-show-v.multirail-client, at: 5s, node: c, run: lnetctl peer show -v}
        - {id: peer-show-v2.multirail-client, at: 5s, node: c, run: lnetctl peer show -v 2}
        - {id: peer-show-v3.multirail-client, at: 5s, node: c, run: lnetctl peer show -v 3}
        - {id: peer-show-v4.multirail-client, at: 5s, node: c, run: lnetctl peer show -v 4}
        - {id: stats-show.multirail-client, at: 5s, node: c, run: lnetctl stats show}
        - {id: export.router, at: 5s, node: r1, run: lnetctl export}
        - {id: export-backup.router, at: 5s, node: r1, run: lnetctl export --backup}
        - {id: net-show.router, at: 5s, node: r1, run: lnetctl net show}
        - {id: peer-show.router, at: 5s, node: r1, run: lnetctl peer show}
        - {id: routing-show.router, at: 5s, node: r1, run: lnetctl routing show}
        - {at: 6s, node: a, run: lnetctl udsp add --src 10.0.1.2@tcp1 --priority 0}
        - {at: 6s, node: a, run: lnetctl udsp add --dst 10.0.2.3@tcp2 --rte 10.0.1.11@tcp1}
        - {at: 6s, node: a, run: lnetctl udsp add --dst 10.0.1.6@tcp1 --priority 1}
        - {id: udsp-show.routes-udsp-node, at: 6s, node: a, run: lnetctl udsp show}
        - {at: 7s, node: a, run: lnetctl net set --nid 10.0.1.2@tcp1 --health 500}
        - {id: debug-recovery-local, at: 7s, node: a, run: lnetctl debug recovery -l}
        - {at: 7s, node: e, run: lnetctl peer set --nid 10.0.1.4@tcp1 --health 500}
        - {id: debug-recovery-peer, at: 7s, node: e, run: lnetctl debug recovery -p}
        - {at: 8s, node: e, run: lnetctl route add --net tcp2 --gateway 10.0.1.11@tcp1}
        - {id: set-retry-count.refused-stderr, at: 8s, node: a, run: lnetctl set retry_count 11}
        - {at: 10s, node: r1, run: lnetctl set routing 0}
        - {id: set-routing.refused-stderr, at: 11s, node: r1, run: lnetctl set routing 1}
        - {id: ping.failed-timeout, at: 31s, node: e, run: lnetctl ping 10.0.1.3@tcp1}
        - {id: discover.failed-timeout, at: 31s, node: e, run: lnetctl discover --force 10.0.1.3@tcp1}
        - {id: route-show-v.down, at: 85s, node: e, run: lnetctl route show -v}
      """;

  private static final Map<String, Answer> ANSWERS = new HashMap<>();

  @BeforeAll
  static void runTheSite() {
    assumeTrue(Files.isDirectory(SAMPLES), "the samples of the real tool's output are not here");
    // An id has no dots.
    Lab lab = Lab.of(SITE.replaceAll("(id: [\\w-]+)\\.", "$1_"));
    lab.run()
        .facts(CommandFact.CommandEnded.class)
        .forEach(
            ended ->
                ANSWERS.put(
                    lab.scenario().commands().get(ended.command()).id().replace('_', '.'),
                    ended.answer()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ping.ok",
        "ping.failed-no-route",
        "ping.failed-timeout",
        "discover.ok",
        "discover.failed-timeout",
        "export-backup.multirail-client",
        "export-backup.router",
        "global-show.multirail-client",
        "net-show.multirail-client",
        "net-show.router",
        "peer-show.multirail-client",
        "peer-show.router",
        "udsp-show.routes-udsp-node",
        "debug-recovery-local",
        "debug-recovery-peer",
        "set-retry-count.refused-stderr",
        "set-routing.refused-stderr",
        "route-show-v.down"
      })
  void itIsTheSameByteForByte(String name) throws IOException {
    assertThat(ANSWERS.get(name).text()).isEqualTo(sample(name));
    assertThat(ANSWERS.get(name).onStandardError()).isEqualTo(name.endsWith("stderr"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "export.multirail-client",
        "export.router",
        "net-show-v.multirail-client",
        "net-show-v2.multirail-client",
        "net-show-v3.multirail-client",
        "net-show-v4.multirail-client",
        "peer-show-v.multirail-client",
        "peer-show-v2.multirail-client",
        "peer-show-v3.multirail-client",
        "peer-show-v4.multirail-client",
        "stats-show.multirail-client",
        "routing-show.router"
      })
  void itIsTheSameButForItsCounts(String name) throws IOException {
    assertThat(ANSWERS.get(name).text().replaceAll(TRAFFIC, "$1N"))
        .isEqualTo(sample(name).replaceAll(TRAFFIC, "$1N"));
  }

  private static String sample(String name) throws IOException {
    return Files.readString(SAMPLES.resolve(name + ".yaml"));
  }
}
