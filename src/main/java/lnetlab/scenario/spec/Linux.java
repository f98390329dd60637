package lnetlab.scenario.spec;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.io.Names;
import lnetlab.memory.MemorySettings;

/** A version of Linux, as its makers released it. */
public record Linux(int major, int minor) {
  /** It copies pinned pages at fork (commit 70e806e4e645). */
  public static final Linux COPIES_PINNED = new Linux(5, 9);

  /** It does so for hugetlb pages too (commit 4eae4efa2c29). */
  public static final Linux COPIES_PINNED_HUGE = new Linux(5, 12);

  private static final Pattern FORM =
      Pattern.compile("([2-9]|[1-9]\\d)\\.(\\d{1,3})([.+-]\\S{0,99})?");

  /** Reads {@code 5.10}, or what {@code uname -r} prints. */
  public static Linux parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a version of Linux; write one like 5.10");
    }
    return new Linux(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  public boolean isAtLeast(Linux other) {
    return major != other.major ? major > other.major : minor >= other.minor;
  }

  public MemorySettings.Fork fork() {
    return isAtLeast(COPIES_PINNED) ? MemorySettings.Fork.COPY_PINNED : MemorySettings.Fork.LEGACY;
  }

  /** Before 5.9 it is true, for a kernel that {@code fork} says has been mended. */
  public boolean treatsHugeAlike() {
    return isAtLeast(COPIES_PINNED_HUGE) || !isAtLeast(COPIES_PINNED);
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}
