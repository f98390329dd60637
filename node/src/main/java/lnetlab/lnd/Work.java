package lnetlab.lnd;

/** What a driver is to do later. Each kind is a record, since it waits among the node's events. */
public interface Work {}
