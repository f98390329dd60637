package lnetlab.lnd;

import lnetlab.core.time.Action;

/** An event that waits for the host, which takes it to the interface at this position. */
public record DriverWork(int ni, InterfaceEvent event) implements Action {}
