package lnetlab.core.history;

/**
 * A fact of the common run of things, which no check and no counter reads. It is made only when
 * something listens, and so it is no part of the digest.
 */
public interface Detail extends Fact {}
