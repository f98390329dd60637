package lnetlab.core.history;

/** One thing that happened. Each kind is a record with an {@link Id}. */
public interface Fact {}
