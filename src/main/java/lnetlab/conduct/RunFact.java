package lnetlab.conduct;

import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.kfilnd.Release;

/** What the conductor did. */
public sealed interface RunFact extends Fact {
  /** A fault that has a beginning and an end began, or ended. */
  record FaultChanged(int fault, boolean active) implements RunFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(fault).add(active);
    }
  }

  /** The node started afresh. Its first boot is number 0. */
  record Booted(int boot, Release release) implements RunFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(boot).add(release);
    }
  }

  /** The node lost everything. */
  record PoweredOff() implements RunFact {
    @Override
    public void hashInto(Hasher hasher) {}
  }

  /** Nothing was left to do but wait for this trigger, so what it held was let go. */
  record TriggerAbandoned(int fault) implements RunFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(fault);
    }
  }
}
