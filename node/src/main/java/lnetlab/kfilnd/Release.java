package lnetlab.kfilnd;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The Lustre releases that are modelled, oldest first. */
public enum Release {
  V2_15_57("2.15.57", 256, 49),
  V2_15_60("2.15.60", 512, 49),
  V2_15_61("2.15.61", 512, 49),
  V2_16_0("2.16.0", 512, 49),
  V2_17_0("2.17.0", 512, 125);

  public static final Release NEWEST = V2_17_0;

  private final String label;
  private final int credits;
  private final int timeoutSeconds;

  Release(String label, int credits, int timeoutSeconds) {
    this.label = label;
    this.credits = credits;
    this.timeoutSeconds = timeoutSeconds;
  }

  public int defaultCredits() {
    return credits;
  }

  public int defaultTimeoutSeconds() {
    return timeoutSeconds;
  }

  public boolean isAtLeast(Release other) {
    return compareTo(other) >= 0;
  }

  /** The oldest modelled release that has all that a tag of the main branch has. */
  static Optional<Release> firstFrom(String tag) {
    return Stream.of(values())
        .filter(release -> Arrays.compare(numbers(release.label), numbers(tag)) >= 0)
        .findFirst();
  }

  private static int[] numbers(String tag) {
    return Stream.of(tag.split("\\.", -1)).mapToInt(Integer::parseInt).toArray();
  }

  public List<Fix> fixes() {
    return Stream.of(Fix.values())
        .filter(fix -> fix.since().filter(this::isAtLeast).isPresent())
        .toList();
  }

  @Override
  public String toString() {
    return label;
  }
}
