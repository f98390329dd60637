package lnetlab.core.history;

import lnetlab.core.address.OpId;
import lnetlab.core.state.Id;

/** A fault selected something that the earlier fault {@code by} had already taken. */
@Id("fault-hidden")
public record FaultHidden(int fault, int by, OpId op) implements Fact {}
