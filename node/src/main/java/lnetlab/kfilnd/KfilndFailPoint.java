package lnetlab.kfilnd;

import lnetlab.lnd.Driver;
import lnetlab.lnd.FailPoint;
import lnetlab.net.PacketKind;
import lnetlab.release.Change;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** Lustre's fault injection points in kfilnd, without their {@code CFS_KFI_} prefix, by number. */
public enum KfilndFailPoint implements FailPoint {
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

  private static final int FIRST_CODE = 0xF100;

  @Override
  public int code() {
    return FIRST_CODE + ordinal();
  }

  @Override
  public String prefix() {
    return "CFS_KFI_";
  }

  @Override
  public boolean isRoutine() {
    return compareTo(FAIL_RECV_EAGAIN) < 0;
  }

  @Override
  public boolean isPassedBy(boolean initiator, Driver.@Nullable BulkPackets bulk) {
    PacketKind response = bulk == null || initiator ? null : bulk.response();
    return switch (this) {
      case FAIL_SEND_EVENT, FAIL_SEND, FAIL_SEND_EAGAIN -> initiator;
      case FAIL_TAGGED_RECV_EVENT, FAIL_BULK_TIMEOUT, FAIL_TAGGED_RECV, FAIL_TAGGED_RECV_EAGAIN ->
          initiator && bulk != null;
      case FAIL_READ_EVENT, FAIL_READ, FAIL_READ_EAGAIN -> response == KfilndPacket.READ;
      case FAIL_WRITE_EVENT, FAIL_WRITE, FAIL_WRITE_EAGAIN -> response == KfilndPacket.WRITE;
      case FAIL_TAGGED_SEND_EVENT, FAIL_TAGGED_SEND, FAIL_TAGGED_SEND_EAGAIN ->
          response == KfilndPacket.TAGGED_SEND;
      default -> false;
    };
  }

  boolean existsIn(Release release) {
    if (compareTo(REPLAY_IDLE_EVENT) >= 0) {
      return Change.HELLO_FAIL_POINTS.isIn(release);
    }
    return compareTo(FAIL_WAIT_SEND_COMP1) < 0 || Change.SEND_COMP_FAIL_POINTS.isIn(release);
  }
}
