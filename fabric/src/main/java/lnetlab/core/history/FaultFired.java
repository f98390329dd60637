package lnetlab.core.history;

import lnetlab.core.address.OpId;
import lnetlab.core.state.Id;

/** A fault took effect. */
@Id("fault-fired")
public record FaultFired(int fault, OpId op) implements Fact {}
