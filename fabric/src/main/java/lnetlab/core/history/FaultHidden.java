package lnetlab.core.history;

import lnetlab.core.address.OpId;
import lnetlab.core.state.Id;

/** The fault selected a packet or a thread that the earlier fault {@code by} had already taken. */
@Id("fault-hidden")
public record FaultHidden(int fault, int by, OpId op) implements Fact {}
