package lnetlab.whatif;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import lnetlab.release.Release;

/** The one meaning of a first safe release. */
public final class SafeFrom {
  private SafeFrom() {}

  /** The oldest of these releases from which on every one is safe. It asks of the newest first. */
  public static Optional<Release> among(List<Release> releases, Predicate<Release> isSafe) {
    int first = releases.size();
    while (first > 0 && isSafe.test(releases.get(first - 1))) {
      first--;
    }
    return releases.stream().skip(first).findFirst();
  }
}
