package lnetlab.core.state;

/** State that several others refer to. It is copied once, and hashed once. */
public interface Shared extends State {}
