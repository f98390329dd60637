package lnetlab.fabric.actor;

/** What the top actor of a JVM takes: frames from other JVMs, and notes from its own. */
public interface Signal {}
