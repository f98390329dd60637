package lnetlab.rpc;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.release.Change;
import lnetlab.release.Release;

/** Lustre's parameters. {@code toString} is the real name. Times are whole seconds. */
public enum FileParameter {
  TIMEOUT(100, 1),
  AT_MIN(5, 0),
  AT_MAX(600, 1),
  AT_HISTORY(600, 1),
  AT_EXTRA(30, 0),
  AT_EARLY_MARGIN(5, 0),
  BULK_TIMEOUT(100, 1),
  LDLM_ENQUEUE_MIN(100, 0),
  MAX_RPCS_IN_FLIGHT(8, 1),
  MAX_PAGES_PER_RPC(1_024, 1),
  MAX_DIRTY_MB(2_000, 0),
  IDLE_TIMEOUT(20, 0),
  CHECKSUMS(1, 0),
  RESEND_COUNT(10, 0),
  /** With 0, it and the next follow from {@code timeout}. */
  RECOVERY_TIME_SOFT(0, 0),
  RECOVERY_TIME_HARD(0, 0),
  /** It stands for a live MGS. */
  IMPERATIVE_RECOVERY(1, 0);

  public static final int MOST = 1_000_000;

  /** A value that a scenario or a command gives. */
  public record Setting(FileParameter parameter, int value) {}

  private final int usual;
  private final int least;

  FileParameter(int usual, int least) {
    this.usual = usual;
    this.least = least;
  }

  /** The one with this name, which may have its device in front, as in {@code osc.*.checksums}. */
  public static Optional<FileParameter> named(String path) {
    String name = path.substring(path.lastIndexOf('.') + 1);
    return Stream.of(values())
        .filter(each -> each != IMPERATIVE_RECOVERY && each.toString().equals(name))
        .findFirst();
  }

  public int defaultIn(Release release) {
    return this == AT_MIN && !Change.LEAST_ESTIMATE.isIn(release) ? 0 : usual;
  }

  public int least() {
    return least;
  }

  public int most() {
    return switch (this) {
      case CHECKSUMS, IMPERATIVE_RECOVERY -> 1;
      case MAX_RPCS_IN_FLIGHT -> 256;
      default -> MOST;
    };
  }

  /** Whether each import has a value of its own, under {@code osc}. */
  public boolean isOfImports() {
    return compareTo(MAX_RPCS_IN_FLIGHT) >= 0 && compareTo(RESEND_COUNT) <= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
