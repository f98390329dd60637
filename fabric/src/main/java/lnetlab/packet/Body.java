package lnetlab.packet;

import lnetlab.hash.Hashable;

/** Part of a packet that only nodes understand. The fabric carries it unread. */
public interface Body extends Hashable {}
