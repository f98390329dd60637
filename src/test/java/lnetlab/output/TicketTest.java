package lnetlab.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows a ticket as its reader would, on modelled nodes that know nothing but their devices. */
class TicketTest {
  private static final Pattern BLOCK =
      Pattern.compile("On (\\S+) \\(\\S+\\):\\s+```sh\n(.*?)\n```", Pattern.DOTALL);
  private static final Pattern PRINTED =
      Pattern.compile("prints:\\s+```text\n(.*?)\n```", Pattern.DOTALL);

  @TempDir private Path folder;

  private String ticketOf(String scenario, String options) throws IOException {
    Path file = Files.writeString(folder.resolve("site.yaml"), scenario);
    Object[] words =
        Stream.concat(
                Stream.of("explore", file, "--json", "--out", folder.resolve("out")),
                Stream.of(options.split(" ")))
            .toArray();
    return Files.readString(Path.of(Console.run(words).json().at("/findings/0/ticket").asText()));
  }

  private static String part(String ticket, String heading) {
    return ticket.split("### " + heading + "\n", 2)[1].split("\n### ", 2)[0];
  }

  /** What the ticket's last command prints. Each device is the node's one with that number. */
  private static String follow(
      String ticket, Map<String, List<String>> nids, String driver, boolean withFaults) {
    List<String> commands = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    nids.keySet()
        .forEach(
            node ->
                commands.add("{at: 0s, node: %s, run: lnetctl lnet unconfigure}".formatted(node)));
    for (MatchResult block :
        BLOCK.matcher(part(ticket, "Set up") + part(ticket, "Steps")).results().toList()) {
      BigDecimal now = BigDecimal.ZERO;
      for (String line : block.group(2).lines().toList()) {
        List<String> words = List.of(line.split(" "));
        if (line.startsWith("sleep ")) {
          now = now.add(new BigDecimal(words.get(1)));
        } else if (line.matches("ip link set .* down")) {
          String nid =
              nids.get(block.group(1)).get(Integer.parseInt(words.get(3).replaceAll("\\D", "")));
          faults.add("{kind: link-down, nid: %s, at: %ss}".formatted(nid, now));
        } else if (line.matches("ip link set .* up")) {
          faults.add(faults.remove(faults.size() - 1).replace("}", ", until: " + now + "s}"));
        } else if (line.startsWith("lnetctl ")) {
          commands.add(
              "{at: %ss, node: %s, run: %s}"
                  .formatted(now, block.group(1), line.replace(" &", "")));
        } else {
          assertThat(line).matches("# .*|modprobe \\w+");
        }
      }
    }
    String result = part(ticket, "Result");
    MatchResult look = BLOCK.matcher(result).results().findFirst().orElseThrow();
    String[] pipe = look.group(2).split(" \\| grep -E ", 2);
    String at = result.replaceFirst("(?s).*? at ([\\d.]+) s.*", "$1");
    commands.add("{at: %ss, node: %s, run: %s}".formatted(at, look.group(1), pipe[0]));
    String nodes =
        nids.entrySet().stream()
            .map(each -> each.getKey() + ": {nids: " + each.getValue() + "}")
            .collect(Collectors.joining(", "));
    return Lab.of(
            "driver: %s\nnodes: {%s}\ncommands: %s\nfaults: %s"
                .formatted(driver, nodes, commands, withFaults ? faults : List.of()))
        .run()
        .facts(CommandFact.CommandEnded.class)
        .stream()
        .filter(end -> end.command() == commands.size() - 1)
        .flatMap(end -> end.answer().text().lines())
        .filter(Pattern.compile(pipe.length == 1 ? "" : pipe[1].replace("'", "")).asPredicate())
        .collect(Collectors.joining("\n"));
  }

  private static List<String> promised(String ticket) {
    return PRINTED.matcher(part(ticket, "Result")).results().map(each -> each.group(1)).toList();
  }

  @Test
  void aRailThatStaysUnhealthyShowsAsTheTicketSays() throws IOException {
    String ticket =
        ticketOf(
            """
    nodes:
      client: {nids: [10.1.0.1@o2ib1, 10.1.0.2@o2ib1], routes: [{net: o2ib2, gateway: router}]}
      router: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], forwarding: true}
      server: {nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: router}]}
    workload: [{at: 5s, op: put, from: client, to: server, size: 256B, ack: true}]
    chaos: {kinds: [link-down], max_faults: 1, until: 100s}
    """,
            "--runs 20");
    Map<String, List<String>> nids =
        new TreeMap<>(
            Map.of(
                "client", List.of("10.1.0.1@o2ib1", "10.1.0.2@o2ib1"),
                "router", List.of("10.1.0.9@o2ib1", "10.2.0.9@o2ib2"),
                "server", List.of("10.2.0.1@o2ib2")));

    assertThat(promised(ticket))
        .containsExactly(
            follow(ticket, nids, "2.17.0", false), follow(ticket, nids, "2.17.0", true));
    assertThat(promised(ticket).get(0)).doesNotContain("health value: 900");
    assertThat(promised(ticket).get(1)).contains("health value: 900");
  }

  @Test
  void aRegressionShowsInAPingThatSucceedsOnTheBaseline() throws IOException {
    String ticket =
        ticketOf(
            """
    driver: {release: 2.17.0, without: [use-fatal-ni]}
    nodes: {client: {nids: [10.0.0.1@tcp]}, server: {nids: [10.0.0.2@tcp]}}
    workload: [{at: 5s, op: put, from: client, to: server, size: 256B, ack: true, count: 20, every: 5s}]
    chaos: {kinds: [link-down], max_faults: 1, until: 100s}
    """,
            "--runs 25 --against +use-fatal-ni");
    Map<String, List<String>> nids =
        new TreeMap<>(Map.of("client", List.of("10.0.0.1@tcp"), "server", List.of("10.0.0.2@tcp")));

    assertThat(promised(ticket))
        .containsExactly(
            follow(ticket, nids, "2.17.0", true),
            follow(ticket, nids, "{release: 2.17.0, without: [use-fatal-ni]}", true));
    assertThat(promised(ticket).get(0)).startsWith("ping:");
    assertThat(promised(ticket).get(1)).contains("errno");
  }
}
