package lnetlab.fault;

/** What a run shows of one fault. */
public interface Evidence {
  boolean begun();

  /** Whether the fabric or a node said that it struck something. */
  boolean fired();

  /** Whether it let go later than what it first struck could have arrived anyway. */
  boolean heldLongEnough();

  /** Whether a trigger ended it, and one of its nodes lost power before that. */
  boolean lostPowerBeforeItsTrigger();
}
