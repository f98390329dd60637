package lnetlab.core.history;

/** Takes the facts of a run, in order. */
@FunctionalInterface
public interface History {
  /** The node of a fact that belongs to the whole run. */
  int NO_NODE = -1;

  void add(long time, int node, Fact fact);

  /** Whether it wants each {@link Detail} too. It must put up with them all the same. */
  default boolean wantsDetail() {
    return true;
  }
}
