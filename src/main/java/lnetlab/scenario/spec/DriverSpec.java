package lnetlab.scenario.spec;

import java.util.List;
import lnetlab.lnd.Tag;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.release.TicketFixes;
import org.jspecify.annotations.Nullable;

/** {@code driver}: the release that a node boots into, its fixes and its settings. */
public record DriverSpec(
    @Key(as = Scalar.RELEASE, shorthand = true) @Nullable Release release,
    @Key(as = Scalar.FIX) List<Fix> with,
    @Key(as = Scalar.FIX) List<Fix> without,
    @Key(inline = true) Settings settings) {
  public static final int MAX_CREDITS = 32_768;

  public static final int MAX_RETRY_COUNT = 7;

  public DriverSpec {
    with = TicketFixes.speltOut(with);
    without = TicketFixes.speltOut(without);
  }

  /** What does not depend on the build. */
  public record Settings(
      @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long timeout,
      @Key(least = 1, most = MAX_CREDITS) @Nullable Integer credits,
      @Key(least = 1, most = MAX_CREDITS) @Nullable Integer peerCredits,
      @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long responseTimeout,
      @Key(least = 1, most = Tag.KEY_BITS, help = "The width at which kfilnd's session keys wrap.")
          @Nullable Integer sessionKeyBits,
      @Key(least = 1, most = Tag.KEY_BITS, help = "The width of kfilnd's MR keys.")
          @Nullable Integer mrKeyBits,
      @Key(most = MAX_RETRY_COUNT, help = "How often o2iblnd's queue pairs send a packet again.")
          @Nullable Integer retryCount) {}

  public static DriverSpec of(@Nullable Release release, @Nullable Long timeout) {
    return new DriverSpec(
        release, List.of(), List.of(), new Settings(timeout, null, null, null, null, null, null));
  }
}
