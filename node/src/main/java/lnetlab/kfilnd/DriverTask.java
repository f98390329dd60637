package lnetlab.kfilnd;

import lnetlab.kernel.PreemptPoint;
import lnetlab.time.Action;

/** Work that the driver queued for itself: a timer's work, or the rest of a preempted thread. */
public record DriverTask(PreemptPoint point, int transaction) implements Action {}
