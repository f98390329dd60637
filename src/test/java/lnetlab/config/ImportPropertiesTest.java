package lnetlab.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Dice;
import lnetlab.host.NodePlan;
import lnetlab.io.BadInput;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnet.Settings;
import lnetlab.release.Release;
import lnetlab.scenario.Scenario;
import lnetlab.testing.GeneratedSite;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

/** Seeded checks. {@code -Dimport.seeds} and {@code -Dfuzz.tries} make them longer. */
class ImportPropertiesTest {
  private static final int SEEDS = Integer.getInteger("import.seeds", 6);
  private static final int TRIES = Integer.getInteger("fuzz.tries", 400);

  private static final List<String> SPLINTERS =
      List.of(
          "[",
          "]",
          "(",
          ")",
          "\"",
          "'",
          "\\\n",
          "\n",
          ";",
          ",",
          ":",
          ": ",
          "- ",
          "@",
          "*",
          "#",
          " ",
          "=",
          "-1",
          "0",
          "99999999999",
          "[1-999999999]",
          "[1-9/0]",
          "gni",
          "lo",
          "kfi",
          "tcp",
          "o2ib",
          "fe80::1",
          "&a ",
          "{",
          "null",
          "\t",
          "\0",
          "---\n");

  /** Each node's export, after its traffic. */
  private static List<String> exports(Lab lab, String flags) {
    List<String> commands =
        IntStream.range(0, lab.scenario().nodes().size())
            .mapToObj(
                node ->
                    "{at: 1000s, node: %s, run: lnetctl export%s}"
                        .formatted(lab.scenario().nodes().name(node), flags))
            .toList();
    return lab.set("commands=" + commands).run().facts(CommandFact.CommandEnded.class).stream()
        .sorted(Comparator.comparing(CommandFact.CommandEnded::command))
        .map(ended -> ended.answer().text())
        .toList();
  }

  private static List<Object> configurationOf(NodePlan plan) {
    return List.of(
        plan.nids(),
        plan.interfaces(0).stream().map(InterfacePlan::tunables).toList(),
        plan.site().routes().stream().map(Object::toString).sorted().toList(),
        plan.site().forwarding(),
        IntStream.of(Settings.atBoot(plan.software().build().release(), plan.site()).values())
            .boxed()
            .toList());
  }

  @Test
  void ourOwnExportsImportToTheSameSite() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Dice dice = new Dice(seed);
      Lab lab =
          Lab.of(GeneratedSite.yaml(seed))
              .set(
                  "lnet={lnet_transaction_timeout: %s, lnet_retry_count: %s}"
                      .formatted(dice.between(20, 200), dice.below(4)),
                  "driver.credits=" + dice.between(200, 600));
      Scenario original = lab.scenario();
      boolean backup = seed % 2 == 1;
      List<String> exports = exports(lab, backup ? " --backup" : "");
      Imports imports = new Imports();
      for (int node = 0; node < exports.size(); node++) {
        // A backup has no addresses.
        imports.and(
            original.nodes().name(node),
            exports.get(node),
            original.nodes().nids(node).stream()
                .filter(unused -> backup)
                .map(Nid::host)
                .toArray(String[]::new));
      }
      String text = imports.read().scenario();
      assertThat(
              Lab.of(text).scenario().plans().stream().map(ImportPropertiesTest::configurationOf))
          .as("seed %s%n%s", seed, text)
          .containsExactlyElementsOf(
              original.plans().stream().map(ImportPropertiesTest::configurationOf).toList());
      Imports.assertWorks(text);
    }
  }

  @Test
  void anyPartOfASiteWorksOrNamesTheRoutersThatItLacks() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Dice dice = new Dice(seed);
      Lab lab = Lab.of(GeneratedSite.yaml(seed));
      List<String> exports = exports(lab, dice.chance(0.5) ? " --backup" : "");
      int certain = dice.below(exports.size());
      Imports imports = new Imports();
      IntStream.range(0, exports.size())
          .filter(node -> node == certain || dice.chance(0.3))
          .forEach(
              node ->
                  imports.and(
                      lab.scenario().nodes().name(node),
                      exports.get(node),
                      lab.scenario().nodes().nids(node).stream()
                          .map(Nid::host)
                          .toArray(String[]::new)));
      Import site = imports.on(Release.DEFAULT).read();
      boolean lacksRouters =
          site.nodes().stream()
              .flatMap(node -> node.routes().stream())
              .anyMatch(
                  route ->
                      site.nodes().stream()
                          .noneMatch(node -> node.nids().contains(route.gateway())));
      if (lacksRouters) {
        assertThat(site.warnings().get(0))
            .as("seed %s", seed)
            .contains("none of the imported routers");
      } else {
        assertThat(site.warnings()).as("seed %s%n%s", seed, site.scenario()).isEmpty();
        Imports.assertWorks(site.scenario());
      }
    }
  }

  @Test
  void rangesInModprobeAndListsInYamlGiveTheSameRoutes() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Dice dice = new Dice(seed);
      StringBuilder option = new StringBuilder("options lnet networks=tcp routes=\"");
      StringBuilder yaml = new StringBuilder("net: [net type: tcp]\nroute:\n");
      for (int net = dice.below(4); net >= 0; net--) {
        int first = 1 + dice.below(100);
        int step = 1 + dice.below(5);
        int last = first + step * dice.below(6);
        int hops = 1 + dice.below(3);
        int priority = dice.below(3);
        option.append(
            "o2ib%s %s 10.0.[0,7].[%s-%s/%s]@tcp:%s; \\\n"
                .formatted(net, hops, first, last, step, priority));
        for (int subnet : List.of(0, 7)) {
          for (int host = first; host <= last; host += step) {
            yaml.append(
                "- {net: o2ib%s, gateway: 10.0.%s.%s@tcp, hop: %s, priority: %s}\n"
                    .formatted(net, subnet, host, hops, priority));
          }
        }
      }
      String scenario = Imports.of("n", option + "\"").read().scenario();
      assertThat(scenario).isEqualTo(Imports.of("n", yaml.toString()).read().scenario());
      Imports.assertWorks(scenario);
    }
  }

  @Test
  void aDamagedFileIsImportedOrRefusedWithItsLine() throws IOException {
    List<String> samples = new ArrayList<>();
    try (Stream<Path> files = Files.list(Imports.SAMPLES)) {
      for (Path file : files.filter(each -> !each.endsWith("truth.jsonl")).sorted().toList()) {
        samples.add(Files.readString(file));
      }
    }
    samples.add(
        "ip2nets:\n- net-spec: tcp\n  ip-range:\n    0: 10.0.*.*\nudsp:\n- src: tcp\n  action:\n    priority: 1\n");
    int imported = 0;
    for (int seed = 0; seed < TRIES; seed++) {
      Dice dice = new Dice(seed);
      StringBuilder text =
          new StringBuilder(dice.pick(samples) + (dice.chance(0.2) ? dice.pick(samples) : ""));
      for (int left = dice.below(3); left >= 0; left--) {
        int at = dice.below(text.length());
        text.replace(at, at + dice.below(5), dice.chance(0.2) ? "" : dice.pick(SPLINTERS));
      }
      try {
        Lab lab = Imports.of("n", text.toString()).lab();
        assertThat(imported++ % 20 > 0 || lab.result().isSafe())
            .as("seed %s%n%s", seed, text)
            .isTrue();
      } catch (BadInput refused) {
        assertThat(refused.getMessage()).as("seed %s%n%s", seed, text).containsPattern("^n:\\d+: ");
      }
    }
    assertThat(imported).isBetween(TRIES / 10, TRIES * 9 / 10);
  }
}
