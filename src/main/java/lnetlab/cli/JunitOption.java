package lnetlab.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import lnetlab.io.BadInput;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The option of the commands whose outcome a CI server can show. */
final class JunitOption {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  private @Nullable Path file;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also writes the outcome as JUnit XML, for CI.")
  void setFile(Path asked) {
    if (Files.isDirectory(asked)) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "--junit needs a file, and " + asked + " is a folder");
    }
    try {
      OutFolder.checkWritable(asked);
    } catch (IOException failure) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "--junit cannot write to " + asked + ": " + BadInput.reason(failure));
    }
    file = asked;
  }

  /** Writes the tests, if a file was asked for. */
  void write(String suite, List<JunitReport.Case> cases) {
    if (file != null) {
      JunitReport.write(file, suite, cases);
    }
  }
}
