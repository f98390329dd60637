package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lnetlab.core.time.Time;
import lnetlab.rpc.FileParameter;
import lnetlab.rpc.FilePlan;
import lnetlab.rpc.ImportView;
import lnetlab.rpc.RpcLayer;

/** Answers {@code lctl get_param} for the RPC layer. */
record FileCommands(RpcLayer layer) {

  private static final Pattern OF_IMPORTS = Pattern.compile("osc\\.([-\\w*]+)\\.(\\w+)");

  static boolean shows(String name) {
    Matcher osc = OF_IMPORTS.matcher(name);
    return osc.matches()
        ? osc.group(2).matches("import|state")
            || FileParameter.named(name).filter(FileParameter::isOfImports).isPresent()
        : settable(name).isPresent();
  }

  /** A node has one value of each, so a name may not pick out one device. */
  static Optional<FileParameter> settable(String name) {
    return FileParameter.named(name)
        .filter(
            each ->
                name.matches(
                    (each.isOfImports() ? "osc\\.\\*\\." : "((obdfilter|\\*)\\.\\*\\.)?") + each));
  }

  Answer answer(Request.GetFileParam request) {
    List<ImportView> first = importsOf(request.names().get(0));
    if (!request.named()
        && request.names().size() == 1
        && request.names().get(0).endsWith(".import")
        && first.size() == 1) {
      return describe(first.get(0));
    }
    List<String> lines = new ArrayList<>();
    for (String name : request.names()) {
      String key = name.substring(name.lastIndexOf('.') + 1);
      if (!OF_IMPORTS.matcher(name).matches()) {
        lines.add((request.named() ? name + "=" : "") + valueOf(key));
      } else if (importsOf(name).isEmpty()) {
        return Answer.plain(
                List.of(
                    "error: get_param: param_path '"
                        + name.replace('.', '/')
                        + "': No such file or directory"))
            .exiting(2);
      }
      for (ImportView own : importsOf(name)) {
        String start = request.named() ? "osc." + own.mount().name() + "." + key + "=" : "";
        String text =
            key.equals("import")
                ? describe(own).text()
                : key.equals("state") ? states(own) : valueOf(key);
        lines.addAll(
            (start + (request.named() && text.contains("\n") ? "\n" : "") + text).lines().toList());
      }
    }
    return Answer.plain(lines);
  }

  private String valueOf(String name) {
    return Integer.toString(layer.settings().get(FileParameter.named(name).orElseThrow()));
  }

  private List<ImportView> importsOf(String name) {
    Matcher osc = OF_IMPORTS.matcher(name);
    return osc.matches()
        ? layer.imports().stream()
            .filter(own -> own.mount().name().matches(osc.group(1).replaceAll("\\*+", ".*")))
            .toList()
        : List.of();
  }

  private static Answer describe(ImportView own) {
    return Answer.of(
        Layout.CLASSIC,
        new Keys()
            .put(
                "import",
                new Keys()
                    .put("name", own.mount().name())
                    .put("target", FilePlan.nameOf(own.mount().index()) + "_UUID")
                    .put("state", own.state().name())
                    .put(
                        "connection",
                        new Keys()
                            .put(
                                "failover_nids",
                                own.mount().nids().stream()
                                    .map(nid -> '"' + nid.toString() + '"')
                                    .collect(Collectors.joining(", ", "[ ", " ]")))
                            .quoted("current_connection", own.peer().toString())
                            .put("connection_attempts", own.attempts())
                            .put("generation", own.generation()))
                    .put(
                        "rpcs",
                        new Keys().put("inflight", own.inFlight()).put("timeouts", own.timeouts()))
                    .put(
                        "service_estimates",
                        new Keys()
                            .put("services", own.service() + " sec")
                            .put("network", own.network() + " sec"))));
  }

  private static String states(ImportView own) {
    return "current_state: "
        + own.state()
        + "\nstate_history:\n"
        + own.history().stream()
            .map(
                each ->
                    " - [ "
                        + (Time.EPOCH_SECONDS + each.time() / Time.SECOND)
                        + ", "
                        + each.state()
                        + " ]\n")
            .collect(Collectors.joining());
  }
}
