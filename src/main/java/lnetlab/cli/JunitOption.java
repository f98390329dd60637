package lnetlab.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import lnetlab.io.BadInput;
import lnetlab.io.Inputs;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands whose outcome a CI server can show. */
final class JunitOption {
  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also writes the outcome as JUnit XML, for CI.")
  private @Nullable Path file;

  /** Refuses, before any work is done, a file that cannot be written or must not be replaced. */
  void check(OutputOptions output, List<Path> inputs) {
    if (file == null) {
      return;
    }
    try {
      if (new Inputs(inputs).sameAs(file).isPresent()) {
        throw new BadInput("--junit would replace the input " + file + "; name another file");
      } else if (output.mayWrite(file)) {
        throw new BadInput("--junit would replace the result " + file + "; name another file");
      } else if (Files.exists(file) && !Files.isRegularFile(file)) {
        throw new BadInput(
            "--junit needs a file, and %s is a %s"
                .formatted(file, Files.isDirectory(file) ? "folder" : "device or a pipe"));
      } else if (Files.exists(file)
          && !output.isForced()
          && !JunitReport.isIn(file)
          && Files.size(file) > 0) {
        throw new BadInput(
            "--junit would replace %s, which is not JUnit XML; name another file, or add --force"
                .formatted(file));
      }
      file = Files.exists(file) ? file.toRealPath() : file;
      OutFolder.checkWritable(file);
    } catch (IOException failure) {
      throw new BadInput("--junit cannot write to " + file + ": " + BadInput.reason(failure));
    }
  }

  /** Writes the tests, if a file was asked for. */
  void write(String suite, List<JunitReport.Case> cases) {
    if (file != null) {
      JunitReport.write(file, suite, cases);
    }
  }
}
