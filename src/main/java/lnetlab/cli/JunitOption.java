package lnetlab.cli;

import java.nio.file.Path;
import java.util.List;
import lnetlab.output.JunitReport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands whose outcome a CI server can show. */
final class JunitOption {
  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also writes the outcome as JUnit XML, for CI.")
  private @Nullable Path file;

  /** Writes the tests, if a file was asked for. */
  void write(String suite, List<JunitReport.Case> cases) {
    if (file != null) {
      JunitReport.write(file, suite, cases);
    }
  }
}
