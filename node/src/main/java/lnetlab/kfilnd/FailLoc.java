package lnetlab.kfilnd;

import java.util.Optional;

/** Lustre's fault injection points in kfilnd, without their {@code CFS_KFI_} prefix, by number. */
public enum FailLoc {
  FAIL_SEND_EVENT,
  FAIL_READ_EVENT,
  FAIL_WRITE_EVENT,
  FAIL_TAGGED_SEND_EVENT,
  FAIL_TAGGED_RECV_EVENT,
  FAIL_BULK_TIMEOUT,
  FAIL_SEND,
  FAIL_READ,
  FAIL_WRITE,
  FAIL_TAGGED_SEND,
  FAIL_TAGGED_RECV,
  FAIL_SEND_EAGAIN,
  FAIL_READ_EAGAIN,
  FAIL_WRITE_EAGAIN,
  FAIL_TAGGED_SEND_EAGAIN,
  FAIL_TAGGED_RECV_EAGAIN,
  FAIL_TAGGED_RECV_CANCEL_EAGAIN,
  FAIL_RECV_EAGAIN,
  FAIL_RECV,
  FAIL_MSG_UNPACK,
  FAIL_MSG_TYPE,
  FAIL_WAIT_SEND_COMP1,
  FAIL_WAIT_SEND_COMP2,
  FAIL_WAIT_SEND_COMP3,
  REPLAY_IDLE_EVENT,
  REPLAY_RX_HELLO_REQ,
  FAIL_MSG_TYPE_EAGAIN;

  /** Fires once. */
  public static final int ONCE = 0x8000_0000;

  /** Skips {@code fail_val} hits first. */
  public static final int SKIP = 0x2000_0000;

  /** Fires one time fewer than {@code fail_val}. */
  public static final int SOME = 0x1000_0000;

  /** Fires one time in {@code fail_val}. */
  public static final int RAND = 0x0800_0000;

  public static final int FLAGS = ONCE | SKIP | SOME | RAND;

  private static final int FIRST_CODE = 0xF100;

  /** The point that a {@code fail_loc} value names, whatever its flags. */
  public static Optional<FailLoc> of(int value) {
    int index = (value & ~FLAGS) - FIRST_CODE;
    return index >= 0 && index < values().length ? Optional.of(values()[index]) : Optional.empty();
  }

  public int code() {
    return FIRST_CODE + ordinal();
  }

  public Release since() {
    if (compareTo(REPLAY_IDLE_EVENT) >= 0) {
      return Release.V2_16_0;
    }
    return compareTo(FAIL_WAIT_SEND_COMP1) >= 0 ? Release.V2_15_60 : Release.V2_15_57;
  }
}
