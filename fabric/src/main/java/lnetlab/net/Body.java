package lnetlab.net;

/** Part of a packet that only nodes understand. The fabric carries it unread. */
public interface Body {}
