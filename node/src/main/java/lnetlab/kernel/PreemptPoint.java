package lnetlab.kernel;

/**
 * A place where a thread of the real code can be overtaken by another. Each driver has an enum of
 * its own, whose {@code toString} is the name that scenarios use.
 */
public interface PreemptPoint {
  int ordinal();
}
