package lnetlab.scenario.spec;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import lnetlab.app.workload.MatchBits;
import lnetlab.app.workload.Parts;
import lnetlab.core.address.Nid;
import lnetlab.host.Behaviours;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.kernel.FailLoc;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.FailPoint;
import lnetlab.lnd.Header;
import lnetlab.memory.MemoryPlan;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.ViolationKind;

/**
 * Reads the words of a scenario that {@link Units} does not know. Each method throws an {@link
 * IllegalArgumentException} that says what would be right.
 */
public final class Terms {

  private static final int LONGEST_NAME = 100;

  static final List<ViolationKind> VIOLATIONS_OF_A_RUN =
      List.copyOf(EnumSet.complementOf(EnumSet.of(ViolationKind.REGRESSION)));

  private Terms() {}

  static ViolationKind violation(String text) {
    if (Names.of(text.strip()).equals(Names.of(ViolationKind.REGRESSION))) {
      throw new IllegalArgumentException(
          "a run never has a regression, which only 'explore --against' finds; expect the status of an operation instead");
    }
    return Names.parse(VIOLATIONS_OF_A_RUN, "violation", text);
  }

  static String name(String text) {
    if (text.isBlank()
        || text.length() > LONGEST_NAME
        || text.contains("#")
        || !Names.printable(text).equals(text)) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a name; use 1 to 100 printable characters other than #");
    }
    return text;
  }

  static long positiveDuration(String text) {
    long duration = Units.duration(text);
    if (duration == 0) {
      throw new IllegalArgumentException("it is zero; use 1ns or more");
    }
    return duration;
  }

  static int size(String text) {
    return (int) atMost(text, Header.MAX_SIZE, "an LNet message holds");
  }

  static int transferSize(String text) {
    return (int) atMost(text, Parts.MAX_TRANSFER, "one transfer moves");
  }

  static long regionSize(String text) {
    return atMost(text, MemoryPlan.MAX_REGION, "a region holds");
  }

  private static long atMost(String text, long most, String what) {
    long size = Units.size(text);
    if (size > most) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is more than " + what + "; use at most " + Units.formatSize(most));
    }
    return size;
  }

  static long matchBits(String text) {
    long bits = Units.bits(text);
    if (Long.compareUnsigned(bits, MatchBits.FILE_IO) >= 0
        && Long.compareUnsigned(bits, MatchBits.POSTED | MatchBits.WITHIN_RANGE) <= 0) {
      throw new IllegalArgumentException(
          "match bits that begin with 0xFC to 0xFE are kept for the workload's own buffers");
    }
    return bits;
  }

  static int error(String text) {
    int status = Units.status(text);
    if (status == 0) {
      throw new IllegalArgumentException("0 is success; name an error, such as ETIMEDOUT");
    }
    return status;
  }

  static String status(String text) {
    return text.isEmpty() || text.equals("none") ? "none" : Integer.toString(Units.status(text));
  }

  static NidList drivenNids(String text) {
    NidList list = NidList.parse(text);
    list.nids().stream().map(Nid::net).distinct().forEach(Drivers::of);
    return list;
  }

  static Nid drivenNid(String text) {
    Nid nid = Nid.parse(text);
    Drivers.of(nid.net());
    return nid;
  }

  /** A tag, or a later release of a maintenance branch. {@code 2.15} is that branch's last tag. */
  public static Release release(String text) {
    String tag = text.strip();
    if (tag.matches("\\d{1,4}\\.\\d{1,4}(\\.\\d{1,4})?")) {
      Release asked = Release.of(tag.matches("\\d+\\.\\d+") ? tag + ".0" : tag);
      if (asked.lastKnown().isPresent() || Drivers.releases().contains(asked)) {
        return tag.equals("2.15") ? Release.V2_15_8 : asked;
      }
    }
    throw new IllegalArgumentException(
        "%s is not a release that lnetlab knows; use a tag from %s to %s, such as %s"
            .formatted(
                Names.quote(tag),
                Release.TAGS.get(0),
                Release.TAGS.get(Release.TAGS.size() - 1),
                Drivers.releases().stream()
                    .map(Release::toString)
                    .collect(Collectors.joining(", "))));
  }

  /** The release that runs when this one is asked for. */
  public static Release modelled(Release asked) {
    return asked.lastKnown().orElse(asked);
  }

  /** A fix, or a ticket for all of its fixes. */
  public static Fix fix(String text) {
    return Behaviours.fixesAndTickets().stream()
        .filter(each -> each.toString().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseGet(() -> namedFix(text));
  }

  private static Fix namedFix(String text) {
    if (text.strip().matches("(?i)LU-\\d+")) {
      throw new IllegalArgumentException(
          "lnetlab has no switch for %s; 'lnetlab drivers' lists the tickets that have one"
              .formatted(text.strip()));
    }
    return Names.parse(Behaviours.fixes(), "fix", text);
  }

  /** A number, or a name and flags joined by {@code |}, as in {@code FAIL_SEND|ONCE}. */
  public static int failLoc(String text) {
    int value = 0;
    int points = 0;
    for (String part : text.toUpperCase(Locale.ROOT).split("\\|", -1)) {
      String name = withoutPrefix(part.strip());
      int bits =
          switch (name) {
            case "ONCE" -> FailLoc.ONCE;
            case "SKIP" -> FailLoc.SKIP;
            case "SOME" -> FailLoc.SOME;
            case "RAND" -> FailLoc.RAND;
            default ->
                name.matches("\\d.*")
                    ? (int) Units.whole(name, 0, 0xFFFF_FFFFL)
                    : Names.parse(Drivers.failPoints(), "fail_loc", name).code();
          };
      points += (bits & ~FailLoc.FLAGS) == 0 ? 0 : 1;
      value |= bits;
    }
    int code = value & ~FailLoc.FLAGS;
    if (points != 1 || Drivers.failPoints().stream().noneMatch(point -> point.code() == code)) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " is not an injection point that is modelled; use one of "
              + Drivers.all().stream()
                  .map(Driver::failPoints)
                  .filter(all -> !all.isEmpty())
                  .map(
                      all ->
                          "0x%X to 0x%X"
                              .formatted(all.get(0).code(), all.get(all.size() - 1).code()))
                  .collect(Collectors.joining(", "))
              + ", with any of the flags 0x80000000, 0x20000000, 0x10000000 and 0x08000000");
    }
    return value;
  }

  /** The source puts a driver's prefix before its points, and libcfs's before the flags. */
  private static String withoutPrefix(String name) {
    return Drivers.failPoints().stream()
        .map(FailPoint::prefix)
        .filter(name::startsWith)
        .findFirst()
        .map(prefix -> name.substring(prefix.length()))
        .orElseGet(() -> name.replaceFirst("^CFS_(FAIL_)?", ""));
  }
}
