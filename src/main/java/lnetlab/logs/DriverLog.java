package lnetlab.logs;

import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.lnd.DriverFact;
import lnetlab.release.Release;

/** Spells facts as the real code logs them. It may tell only what that could, so no operation. */
@FunctionalInterface
public interface DriverLog {
  /** Whose log it is. */
  record Source(InterfaceId id, Directory directory, int boot, Release release) {}

  /** Lustre's debug masks. Those from {@link #WARNING} on also go to the console by default. */
  enum Level {
    DEBUG(0x200),
    NET_ERROR(0x100),
    WARNING(0x400),
    ERROR(0x2_0000),
    EMERGENCY(0x4_0000),
    /** A warning with no file and function before it. */
    CONSOLE(0x200_0400),
    /** An error with none. */
    CONSOLE_ERROR(0x202_0000),
    /** News with none. */
    CONSOLE_INFO(0x200_0000),
    /** The same, and never suppressed for coming too often. */
    CONSOLE_SUMMARY(0x200_0040);

    private final int mask;

    Level(int mask) {
      this.mask = mask;
    }

    public int mask() {
      return mask;
    }
  }

  /** Takes each line. */
  @FunctionalInterface
  interface Lines {
    void add(Level level, String file, String function, String text);
  }

  void add(DriverFact fact, Lines out);
}
