package lnetlab.cli;

import java.util.function.Function;
import lnetlab.io.Names;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Reads the values of options, and words what is wrong with them as bad usage. */
final class OptionText {
  private OptionText() {}

  static <T> T read(CommandSpec spec, String option, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException bad) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), option + " " + Names.quote(text) + ": " + bad.getMessage());
    }
  }
}
