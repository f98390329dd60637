package lnetlab.core.time;

/** What an event does. Actions are immutable, so copies of a run can share them. */
public interface Action {}
