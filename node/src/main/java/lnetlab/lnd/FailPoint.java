package lnetlab.lnd;

import org.jspecify.annotations.Nullable;

/** One of Lustre's fault injection points. Each driver has an enum of its own. */
public interface FailPoint {
  /** The value of {@code fail_loc} that arms it. */
  int code();

  /** Its name in the source, without the prefix. */
  String name();

  /** What comes before that name in the source, such as {@code CFS_KFI_}. */
  String prefix();

  /** Whether it stands for a NIC that is busy or failing, so that a search uses it. */
  boolean isRoutine();

  /** Whether one side of a healthy transfer passes it, so that chaos can aim at that. */
  default boolean isPassedBy(boolean initiator, Driver.@Nullable BulkPackets bulk) {
    return false;
  }
}
