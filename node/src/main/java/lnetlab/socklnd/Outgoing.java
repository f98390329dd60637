package lnetlab.socklnd;

import lnetlab.core.state.PointInTime;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.LnetMessage;

/** A message that socklnd has yet to give back to LNet. */
record Outgoing(int tn, LnetMessage message, @PointInTime long deadline) {
  private static final int HEADERS = 96;
  private static final int LEAST_BULK = 1_024;
  private static final int LEAST_ZERO_COPY = 16 << 10;

  static boolean isZeroCopy(Envelope envelope) {
    return envelope.payloadSize() >= LEAST_ZERO_COPY;
  }

  int size() {
    return message.envelope().payloadSize();
  }

  int lane() {
    return HEADERS + size() < LEAST_BULK ? Sockets.CONTROL : Sockets.BULK;
  }
}
