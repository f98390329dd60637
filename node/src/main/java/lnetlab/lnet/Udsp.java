package lnetlab.lnet;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A selection policy. With one pattern, it gives those nets or NIDs a priority. With two, it has
 * the destination prefer that source or that router.
 */
public record Udsp(
    @Nullable NidPattern source,
    @Nullable NidPattern destination,
    @Nullable NidPattern router,
    long priority) {
  /** The priority of what no policy names. A lower one wins. */
  public static final long NO_PRIORITY = 0xFFFF_FFFFL;

  boolean hasPatternsOf(Udsp other) {
    return Objects.equals(source, other.source)
        && Objects.equals(destination, other.destination)
        && Objects.equals(router, other.router);
  }
}
