package lnetlab.config;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** What the keys in a node's files show of the release that printed them. */
final class ReleaseSigns {
  private static final List<Release> LIKELIEST_FIRST =
      Stream.concat(
              Stream.of(Release.DEFAULT, Release.V2_16_0, Release.V2_15_8),
              Release.TAGS.stream().sorted(Comparator.reverseOrder()))
          .distinct()
          .toList();

  private List<Release> possible = LIKELIEST_FIRST;
  private @Nullable Line line;

  /** A sign that contradicts the earlier ones is passed over. */
  void note(Line where, Predicate<Release> sign) {
    List<Release> left = possible.stream().filter(sign).toList();
    if (!left.isEmpty() && left.size() < possible.size()) {
      possible = left;
      line = where;
    }
  }

  /** The line that told most. */
  @Nullable Line line() {
    return line;
  }

  boolean allow(Release release) {
    return possible.contains(release);
  }

  Release likeliest() {
    return possible.get(0);
  }

  /** Whether they leave one line of releases, such as 2.15. */
  boolean areClear() {
    return LIKELIEST_FIRST.stream().limit(3).filter(this::allow).count() <= 1;
  }
}
