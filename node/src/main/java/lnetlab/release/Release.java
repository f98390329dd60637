package lnetlab.release;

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
