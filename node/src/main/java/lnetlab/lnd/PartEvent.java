package lnetlab.lnd;

/** An event for one of a node's parts. It never changes, so it can go to an actor as it is. */
public interface PartEvent {}
