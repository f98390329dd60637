package lnetlab.cli;

import lnetlab.io.BadInput;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the chart has its count checked, so that a wrong one does not leave a conductor waiting. */
final class PodsOption {
  @Option(
      names = "--pods",
      paramLabel = "COUNTS",
      hidden = true,
      description = "The pods that were started, as in pods.nodes=3,pods.fabric=1.")
  private @Nullable String started;

  void check(Scenario scenario) {
    String needed = "pods.nodes=" + scenario.nodes().size() + ",pods.fabric=" + scenario.members();
    if (started != null && !started.equals(needed)) {
      throw new BadInput(
          "the chart started "
              + started
              + ", which is not what the scenario needs; give helm --set "
              + needed);
    }
  }
}
