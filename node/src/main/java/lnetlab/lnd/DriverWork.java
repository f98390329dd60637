package lnetlab.lnd;

import lnetlab.core.time.Action;

/** Work that waits for the host, which takes it to the interface at this position. */
public record DriverWork(int ni, Work work) implements Action {}
