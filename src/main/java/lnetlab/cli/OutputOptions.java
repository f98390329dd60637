package lnetlab.cli;

import java.nio.file.Path;
import java.util.List;
import lnetlab.io.Inputs;
import lnetlab.io.OutFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that leave a folder of results. */
final class OutputOptions {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where results go. Default: a new folder under runs/.")
  private @Nullable Path out;

  @Option(
      names = "--force",
      description = "Replaces the results that are already in --out, and any file at --junit.")
  private boolean force;

  @Option(names = "--json", description = "Makes standard output one JSON document.")
  private boolean json;

  OutFolder claim(String name, List<Path> inputs) {
    return OutFolder.claim(out, name, force, new Inputs(inputs));
  }

  boolean isForced() {
    return force;
  }

  /** Whether this file could be one of the results. */
  boolean mayWrite(Path file) {
    return out != null && OutFolder.isResult(file, out);
  }

  boolean hasFolder() {
    return out != null;
  }

  boolean json() {
    return json;
  }
}
