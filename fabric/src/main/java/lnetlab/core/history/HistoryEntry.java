package lnetlab.core.history;

/** A fact with its time and node, for those who keep it. */
public record HistoryEntry(long time, int node, Fact fact) {}
