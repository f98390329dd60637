package lnetlab.scenario.spec;

import static java.util.Objects.requireNonNullElse;

import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/** {@code files}: the settings of file I/O. */
public record FilesSpec(
    @Key(help = "A mismatch makes the client resend.") @Nullable Boolean checksums,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long timeout,
    @Key(most = 1_000_000) @Nullable Integer resends,
    @Key(as = Scalar.DURATION) @Nullable Long diskDelay) {
  public long diskDelayOrUsual() {
    return requireNonNullElse(diskDelay, 100 * Time.MICROSECOND);
  }
}
