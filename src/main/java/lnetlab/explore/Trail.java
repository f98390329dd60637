package lnetlab.explore;

import lnetlab.check.Violation;
import lnetlab.hash.Draw;
import lnetlab.input.Names;
import lnetlab.kfilnd.DriverFact;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.packet.OpId;

/** The transitions that a walk has taken: all of them, and the unusual ones of each operation. */
final class Trail {
  private static final int EVENTS = TnEvent.values().length;
  static final int PAIRS = TnState.values().length * EVENTS;

  /** Operations share these marks by a hash, which can only tell more causes apart. */
  private static final int SLOTS = 8;

  private long[] marks = new long[SLOTS];

  static int pairOf(TnState state, TnEvent event) {
    return state.ordinal() * EVENTS + event.ordinal();
  }

  /** Whether a healthy initiator never takes this transition. */
  static boolean isUnusual(DriverFact.Handling handling) {
    return switch (handling.event()) {
      case TX_FAIL, TAG_RX_FAIL, TAG_RX_CANCEL, TIMEOUT -> handling.type().isBulk();
      case TAG_RX_OK ->
          handling.state() != TnState.WAIT_TAG_COMP
              && (handling.state() != TnState.WAIT_COMP || handling.status() != 0);
      default -> false;
    };
  }

  void add(DriverFact.Handling handling) {
    if (isUnusual(handling)) {
      marks = marks.clone();
      marks[slotOf(handling.op())] |=
          1L << (Draw.mix(pairOf(handling.state(), handling.event())) & 63);
    }
  }

  long[] save() {
    return marks;
  }

  void restore(long[] saved) {
    marks = saved;
  }

  /** Roughly what led to a violation, to pick a few schedules of each sort for shrinking. */
  String signatureOf(Violation violation) {
    return Names.of(violation.kind())
        + " "
        + Long.toHexString(
            marks[slotOf(violation.culprit().isNone() ? violation.op() : violation.culprit())]);
  }

  private static int slotOf(OpId op) {
    return Math.floorMod(op.stream() * 3 + op.ordinal(), SLOTS);
  }
}
