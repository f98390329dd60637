package lnetlab.release;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tag of Lustre. Those from x.y.50 on lead to the next release, and are not part of x.y. */
public record Release(int major, int minor, int patch) implements Comparable<Release> {
  public static final Release V2_15_8 = of("2.15.8");
  public static final Release V2_15_57 = of("2.15.57");
  public static final Release V2_15_60 = of("2.15.60");
  public static final Release V2_15_61 = of("2.15.61");
  public static final Release V2_16_0 = of("2.16.0");
  public static final Release V2_17_0 = of("2.17.0");

  /** What a scenario runs that names none. */
  public static final Release DEFAULT = V2_17_0;

  private static final int FIRST_DEVELOPMENT_PATCH = 50;

  /** The tags whose history was read, oldest first. */
  public static final List<Release> TAGS =
      Stream.of(
              tags(15, 0, 8),
              tags(15, 50, 65),
              tags(15, 90, 91),
              tags(16, 0, 1),
              tags(16, 50, 61),
              tags(17, 0, 0),
              tags(17, 50, 57))
          .flatMap(each -> each)
          .toList();

  private static Stream<Release> tags(int minor, int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(patch -> new Release(2, minor, patch));
  }

  /**
   * Itself if it is one of the tags. For a later maintenance release, the last tag of its branch.
   */
  public Optional<Release> lastKnown() {
    return TAGS.contains(this)
        ? Optional.of(this)
        : TAGS.stream().filter(this::sharesBranchWith).reduce((older, newer) -> newer);
  }

  public static Release of(String tag) {
    int[] numbers = Stream.of(tag.split("\\.", -1)).mapToInt(Integer::parseInt).toArray();
    return new Release(numbers[0], numbers[1], numbers[2]);
  }

  boolean isAtLeast(Release other) {
    return compareTo(other) >= 0;
  }

  /** Whether both are releases of one maintenance branch, such as 2.15.5 and 2.15.8. */
  public boolean sharesBranchWith(Release other) {
    return major == other.major
        && minor == other.minor
        && Math.max(patch, other.patch) < FIRST_DEVELOPMENT_PATCH;
  }

  @Override
  public int compareTo(Release other) {
    return major != other.major
        ? major - other.major
        : minor != other.minor ? minor - other.minor : patch - other.patch;
  }

  @Override
  public String toString() {
    return major + "." + minor + "." + patch;
  }
}
