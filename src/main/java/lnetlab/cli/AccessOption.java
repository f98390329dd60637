package lnetlab.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The option that ties {@code ctl} to its {@code up}. */
final class AccessOption {
  @Option(
      names = "--access",
      paramLabel = "FILE",
      defaultValue = "${env:LNETLAB_ACCESS}",
      scope = CommandLine.ScopeType.INHERIT,
      description =
          "The file with the cluster's URL and token. Default: LNETLAB_ACCESS, or ~/.lnetlab/live.json.")
  private @Nullable Path file;

  Path file() {
    return file != null ? file : Path.of(System.getProperty("user.home"), ".lnetlab", "live.json");
  }
}
