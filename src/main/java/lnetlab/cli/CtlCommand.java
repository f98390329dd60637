package lnetlab.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lnetlab.engine.cluster.actor.Certificates;
import lnetlab.engine.live.NodeReport;
import lnetlab.engine.live.Order;
import lnetlab.engine.live.Status;
import lnetlab.engine.live.StatusText;
import lnetlab.engine.live.api.Access;
import lnetlab.engine.live.api.ControlClient;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "ctl",
    description = "Steers the live cluster that 'lnetlab up' started.",
    synopsisSubcommandLabel = "COMMAND")
final class CtlCommand {
  private static final String SETTINGS =
      "As in a scenario file. A time such as +10s counts from now.";

  @Spec private CommandSpec spec;
  @Mixin private AccessOption access;

  @Option(
      names = "--url",
      paramLabel = "URL",
      scope = CommandLine.ScopeType.INHERIT,
      description = "The control API of a cluster elsewhere. It needs --token-file.")
  private @Nullable String url;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      scope = CommandLine.ScopeType.INHERIT,
      description = "The token for --url.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--tls",
      paramLabel = "DIR",
      scope = CommandLine.ScopeType.INHERIT,
      description = "For HTTPS: a folder with ca.crt, tls.crt and tls.key.")
  private @Nullable Path tls;

  @Option(
      names = "--json",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Makes standard output one JSON document.")
  private boolean json;

  @Command(
      name = "status",
      description = "Shows the time, the nodes, the faults, and the latest violations and events.")
  void status() {
    Status status = client().call("GET", "/status", null, Status.class);
    print(status, StatusText.of(status));
  }

  @Command(
      name = "start",
      description = "Starts operations, as in: start get from=server to=client count=10")
  void start(
      @Parameters(
              index = "0",
              paramLabel = "OP",
              description = "The kind of operation, such as get or put.")
          String op,
      @Parameters(index = "1..*", arity = "0..*", paramLabel = "KEY=VALUE", description = SETTINGS)
          @Nullable List<String> settings) {
    order("POST", "/operations", item("op", op, settings));
  }

  @Command(
      name = "inject",
      description = "Injects a fault, as in: inject drop packet=write until=+30s")
  void inject(
      @Parameters(
              index = "0",
              paramLabel = "KIND",
              description = "The kind of fault, such as partition.")
          String kind,
      @Parameters(index = "1..*", arity = "0..*", paramLabel = "KEY=VALUE", description = SETTINGS)
          @Nullable List<String> settings) {
    order("POST", "/faults", item("kind", kind, settings));
  }

  @Command(name = "clear", description = "Ends a fault for good.")
  void clear(
      @Parameters(paramLabel = "FAULT", description = "Its number, as 'status' shows it.")
          int fault) {
    order("DELETE", "/faults/" + fault, null);
  }

  @Command(name = "power-off", description = "Kills a node's JVM.")
  void powerOff(@Parameters(paramLabel = "NODE", description = "A node or a group.") String node) {
    order("POST", pathOf(node) + "/power-off", null);
  }

  @Command(name = "power-on", description = "Boots a node afresh, in a new JVM.")
  void powerOn(@Parameters(paramLabel = "NODE", description = "A node or a group.") String node) {
    order("POST", pathOf(node) + "/power-on", null);
  }

  @Command(name = "show", description = "Shows a node's peers, keys and transactions.")
  void show(@Parameters(paramLabel = "NODE", description = "One node.") String node) {
    NodeReport report = client().call("GET", pathOf(node), null, NodeReport.class);
    print(report, StatusText.of(report));
  }

  @Command(
      name = "exec",
      description = "Runs lnetctl or lctl on a node, as in: exec client -- lnetctl net show -v")
  int exec(
      @Parameters(index = "0", paramLabel = "NODE", description = "One node.") String node,
      @Parameters(
              index = "1..*",
              arity = "1..*",
              paramLabel = "WORD",
              description = "The command, after '--'. No shell is run.")
          List<String> words) {
    String line = words.size() == 1 ? words.get(0) : lnetlab.app.lnetctl.CommandLine.of(words);
    Order.Executed done =
        client()
            .call("POST", pathOf(node) + "/commands", Map.of("run", line), Order.Executed.class);
    if (done.onStandardError() && !json) {
      spec.commandLine().getErr().print(done.text());
    } else {
      print(done.command(), done.text());
    }
    return requireNonNull(done.command().exit());
  }

  @Command(name = "speed", description = "Changes the speed.")
  void speed(
      @Parameters(
              paramLabel = "N",
              description = "Virtual seconds in a second of the wall clock; 0 pauses.")
          String speed) {
    order("POST", "/speed/" + ControlClient.escape(speed), null);
  }

  @Command(
      name = "page",
      description = "Prints the address of the cluster's page, with the token in it.")
  void page() {
    String address = client().pageUrl();
    print(Map.of("url", address), address + "\n");
  }

  @Command(name = "down", description = "Ends the run. 'up' then gives the verdict.")
  void down() {
    order("POST", "/down", null);
  }

  private static String pathOf(String node) {
    return "/nodes/" + ControlClient.escape(node);
  }

  /** Each value is YAML, so that lists and triggers are spelt as in a file. */
  private static Map<String, Object> item(
      String kindKey, String kind, @Nullable List<String> settings) {
    Map<String, Object> item = Document.map(kindKey, kind);
    for (String setting : settings == null ? List.<String>of() : settings) {
      String[] parts = setting.split("=", 2);
      Object value =
          parts.length < 2
              ? null
              : Document.parse(Names.quote(setting), "value: " + parts[1]).tree().get("value");
      if (value == null) {
        throw new BadInput(Names.quote(setting) + ": write KEY=VALUE, as in from=server");
      }
      if (item.put(parts[0], value) != null) {
        throw new BadInput(Names.quote(parts[0]) + " is given twice");
      }
    }
    return item;
  }

  private void order(String method, String path, @Nullable Object body) {
    Order.Done done = client().call(method, path, body, Order.Done.class);
    print(
        done, "At " + done.at().toPlainString() + " s: " + Names.printable(done.message()) + "\n");
  }

  private void print(Object answer, String text) {
    spec.commandLine().getOut().print(json ? Json.pretty(answer) : text);
    spec.commandLine().getOut().flush();
  }

  private ControlClient client() {
    javax.net.ssl.SSLContext context = tls == null ? null : Certificates.load(tls);
    if (url != null && tokenFile != null) {
      return new ControlClient(url, Access.tokenIn(tokenFile), context);
    } else if (url != null || tokenFile != null) {
      throw new BadInput("--url and --token-file go together");
    }
    Access found =
        Access.read(access.file())
            .orElseThrow(
                () ->
                    new BadInput(
                        "no live cluster is up, going by "
                            + access.file()
                            + "; start one with 'lnetlab up SCENARIO'"));
    return new ControlClient(found.url(), found.token(), context);
  }
}
