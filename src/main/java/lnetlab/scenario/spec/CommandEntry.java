package lnetlab.scenario.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of {@code commands}. */
public record CommandEntry(
    @Key(as = Scalar.NAME) @Nullable String id,
    @Nullable When at,
    @Key(as = Scalar.NODE, required = "client") List<String> node,
    @Key(as = Scalar.COMMAND, required = "lnetctl net show") String run) {
  public CommandEntry startingAt(When when) {
    return new CommandEntry(id, when, node, run);
  }
}
