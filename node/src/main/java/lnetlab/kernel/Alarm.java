package lnetlab.kernel;

import lnetlab.core.time.Action;

/**
 * Asks a node to look at its timers. Nearly all timers are cancelled, so they are fields of their
 * owners and not events, and one alarm stands for the earliest.
 */
public record Alarm() implements Action {}
