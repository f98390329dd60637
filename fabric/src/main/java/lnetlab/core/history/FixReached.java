package lnetlab.core.history;

import lnetlab.core.state.Id;

/**
 * A node did something that it would have done differently, had this fix not been switched by hand.
 * It is only counted, and is no part of the history.
 */
@Id("fix-reached")
public record FixReached(String fix) implements Fact {}
