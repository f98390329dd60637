package lnetlab.lnet;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.kernel.Buffer;

/** The buffers that LNet itself owns. */
sealed interface OwnBuffer extends Buffer {
  @Override
  default OpId op() {
    return OpId.NONE;
  }

  @Override
  default int size() {
    return PingInfo.MOST_BYTES;
  }

  /** For the reply to a ping of discovery. The ticket leads to the peer. */
  record Ping(int ticket) implements OwnBuffer {}

  /** What a push carries. */
  record Push(int ticket, PingInfo info) implements OwnBuffer {
    @Override
    public int size() {
      return info.bytes();
    }
  }

  /** For the reply to a recovery ping. */
  record RecoveryPing(Nid nid, boolean local) implements OwnBuffer {}

  /** What the reply to another node's ping carries. */
  record Answer(PingInfo info) implements OwnBuffer {
    @Override
    public int size() {
      return info.bytes();
    }
  }

  /** For another node's push. */
  record PushTarget() implements OwnBuffer {}

  /** Holds the forwarded message with this number. */
  record Routed(OpId op, int size, int message) implements OwnBuffer {}
}
