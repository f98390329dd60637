package lnetlab.core.state;

/**
 * A plan or a service that is the same in every state of a run, and so is neither hashed nor
 * copied.
 */
public interface Constant {}
