package lnetlab.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The files that a command reads. Nothing that it writes may replace one, by any name or link. */
public record Inputs(List<Path> files) {
  private static final Path STANDARD_INPUT = Path.of("/dev/stdin");

  /** The input that this file is, if any. {@code -} stands for what feeds standard input. */
  public Optional<Path> sameAs(Path output) throws IOException {
    for (Path input : files) {
      Path real = input.toString().equals("-") ? STANDARD_INPUT : input;
      if (Files.exists(output) && Files.exists(real) && Files.isSameFile(output, real)) {
        return Optional.of(input);
      }
    }
    return Optional.empty();
  }
}
