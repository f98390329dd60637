package lnetlab.o2iblnd;

import lnetlab.core.address.OpId;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.kernel.Health;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.connected.LndContext;
import lnetlab.net.PacketKind;
import org.jspecify.annotations.Nullable;

/** A transmit descriptor. It is over once it is not queued, not being sent and awaits no answer. */
final class Tx implements State {
  final int tn;

  /** The message that ends with it, which a NOOP or a refusal does not have. */
  final @Nullable LnetMessage message;

  final OpId op;
  O2iblndPacket kind;

  /** The connection's name for it. */
  int cookie;

  int answers;
  boolean queued;
  int sending;
  boolean waiting;
  int status;
  @PointInTime long deadline;

  Tx(O2iblndPacket kind, int tn, LnetMessage message) {
    this.kind = kind;
    this.tn = tn;
    this.message = message;
    op = message.op();
  }

  Tx(O2iblndPacket kind, int status, OpId op) {
    this.kind = kind;
    this.status = status;
    this.op = op;
    tn = DriverFact.NO_TRANSACTION;
    message = null;
  }

  boolean takesCredit() {
    return kind.purpose() == PacketKind.Purpose.REQUEST;
  }

  boolean offersKey() {
    return kind == O2iblndPacket.GET_REQUEST || kind == O2iblndPacket.PUT_ACK;
  }

  boolean isReserved() {
    return kind == O2iblndPacket.GET_REQUEST || kind == O2iblndPacket.PUT_REQUEST;
  }

  void end(int result, Health health, LndContext context) {
    if (message != null) {
      context.end(tn, message, result, health);
    }
  }
}
