package lnetlab.history;

import lnetlab.hash.Id;
import lnetlab.packet.OpId;

/** The fault with this number in the scenario took effect. */
@Id("fault-fired")
public record FaultFired(int fault, OpId op) implements Fact {}
