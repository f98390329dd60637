package lnetlab.history;

import lnetlab.hash.Hasher;
import lnetlab.packet.OpId;

/** The fault with this number in the scenario took effect. */
public record FaultFired(int fault, OpId op) implements Fact {
  @Override
  public void hashInto(Hasher hasher) {
    hasher.add(fault).add(op);
  }
}
