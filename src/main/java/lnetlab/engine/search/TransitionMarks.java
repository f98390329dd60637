package lnetlab.engine.search;

import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Draw;
import lnetlab.io.Names;
import lnetlab.lnd.DriverFact;

/** The transitions that a walk has taken: all of them, and the unusual ones of each operation. */
public final class TransitionMarks {
  private static final int EVENTS = 16;
  static final int PAIRS = 512;

  /** Operations share these marks by a hash, which can only tell more causes apart. */
  private static final int SLOTS = 8;

  private long[] marks = new long[SLOTS];

  /** A small number for the pair of state and event. Two pairs may have the same. */
  static int pairOf(DriverFact.Transition taken) {
    return (taken.state().ordinal() * EVENTS + taken.event().ordinal()) % PAIRS;
  }

  public static String nameOf(DriverFact.Transition taken) {
    return taken.state() + " " + taken.event();
  }

  void add(DriverFact.Transition handling) {
    if (handling.isUnusual()) {
      marks = marks.clone();
      marks[slotOf(handling.op())] |= 1L << (Draw.mix(pairOf(handling)) & 63);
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
    String sort = FailureWords.sortOf(violation);
    OpId blamed = violation.culprit().isNone() ? violation.op() : violation.culprit();
    return Names.of(violation.kind())
        + " "
        + (sort.isEmpty() ? Long.toHexString(marks[slotOf(blamed)]) : sort);
  }

  private static int slotOf(OpId op) {
    return Math.floorMod(op.stream() * 3 + op.ordinal(), SLOTS);
  }
}
