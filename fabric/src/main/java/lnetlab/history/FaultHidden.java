package lnetlab.history;

import lnetlab.hash.Id;
import lnetlab.packet.OpId;

/** The fault selected a packet or a thread that the earlier fault {@code by} had already taken. */
@Id("fault-hidden")
public record FaultHidden(int fault, int by, OpId op) implements Fact {}
