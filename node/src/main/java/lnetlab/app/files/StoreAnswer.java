package lnetlab.app.files;

import lnetlab.core.address.OpId;
import lnetlab.core.time.Action;

/** The store has written a block, or has read one and found the data of {@code owner}. */
public record StoreAnswer(int request, OpId owner) implements Action {}
