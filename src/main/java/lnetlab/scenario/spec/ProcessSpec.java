package lnetlab.scenario.spec;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of {@code processes}. It has either several threads, or the keys of its only one. */
public record ProcessSpec(
    @Key(as = Scalar.NODE) List<String> node,
    @Key(keys = Scalar.NAME) Map<String, ThreadSpec> threads,
    @Key(inline = true) ThreadSpec only) {
  /** A thread and its script. */
  public record ThreadSpec(
      @Key(most = NodeSpec.MAX_CPUS - 1) @Nullable Integer cpu,
      @Nullable When at,
      List<StepSpec> steps) {}
}
