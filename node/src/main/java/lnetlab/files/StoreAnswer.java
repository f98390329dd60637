package lnetlab.files;

import lnetlab.packet.OpId;
import lnetlab.time.Action;

/** The store has written a block, or has read one and found the data of {@code owner}. */
public record StoreAnswer(int request, OpId owner) implements Action {}
