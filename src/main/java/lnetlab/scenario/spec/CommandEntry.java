package lnetlab.scenario.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of {@code commands}. */
public record CommandEntry(
    @Key(as = Scalar.NAME) @Nullable String id,
    @Nullable When at,
    @Key(as = Scalar.NODE, required = "client") List<String> node,
    @Key(as = Scalar.COMMAND, required = "lnetctl net show") String run,
    @Key(help = "The YAML that lnetctl import reads.") @Nullable String input,
    @Key(help = "Runs it at every boot, in place of a time.") @Nullable Boolean atBoot) {
  public CommandEntry(@Nullable String id, @Nullable When at, List<String> node, String run) {
    this(id, at, node, run, null, null);
  }

  public CommandEntry startingAt(When when) {
    return Boolean.TRUE.equals(atBoot) ? this : new CommandEntry(id, when, node, run, input, null);
  }
}
