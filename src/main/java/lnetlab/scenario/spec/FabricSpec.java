package lnetlab.scenario.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code fabric}: the links between nodes, and the delays of their NICs. */
public record FabricSpec(
    @Key(least = 1, most = 16, help = "Fabric JVMs.") @Nullable Integer members,
    @Key(inline = true) Quality quality,
    @Key(as = Scalar.DURATION) @Nullable Long completionDelay,
    @Key(as = Scalar.DURATION) @Nullable Long cancelDelay,
    List<LinkSpec> links) {
  /** What a link is like. */
  public record Quality(
      @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long latency,
      @Key(as = Scalar.DURATION) @Nullable Long jitter,
      @Key(as = Scalar.BANDWIDTH) @Nullable Long bandwidth,
      @Key(as = Scalar.DURATION) @Nullable Long retryTimeout,
      @Key(as = Scalar.DURATION) @Nullable Long matchTimeout) {}

  /** An exception for one direction. */
  public record LinkSpec(
      @Key(as = Scalar.NODE) List<String> from,
      @Key(as = Scalar.NODE) List<String> to,
      @Key(inline = true) Quality quality) {}
}
