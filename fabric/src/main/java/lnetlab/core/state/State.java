package lnetlab.core.state;

/**
 * A mutable piece of the model. {@link Hasher} and {@link Copier} cover all its fields, so that
 * none can be forgotten. It has one owner; what several refer to is {@link Shared}.
 */
public interface State extends Cloneable {}
