package lnetlab.scenario.fault;

/** What a run shows of one fault. */
public interface Evidence {
  /** That of a fault which has begun, and has struck nothing yet. */
  Evidence ONLY_BEGUN =
      new Evidence() {
        @Override
        public boolean begun() {
          return true;
        }

        @Override
        public boolean fired() {
          return false;
        }

        @Override
        public boolean heldLongEnough() {
          return false;
        }

        @Override
        public boolean lostPowerBeforeItsTrigger() {
          return false;
        }
      };

  boolean begun();

  /** Whether the fabric or a node said that it struck something. */
  boolean fired();

  /** Whether it let go later than what it first struck could have arrived anyway. */
  boolean heldLongEnough();

  /** Whether a trigger ended it, and one of its nodes lost power before that. */
  boolean lostPowerBeforeItsTrigger();
}
