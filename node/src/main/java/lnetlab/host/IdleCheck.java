package lnetlab.host;

import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;
import lnetlab.core.time.Action;
import lnetlab.lnet.PathStatus;

/** Asks a node of a site whether it has anything left to finish or recover. */
public record IdleCheck() implements Action {
  /** What keeps a node busy, from the least to the most. */
  public enum Activity {
    NONE,
    /** Only LNet's own pings and pushes are under way. */
    CHECKING,
    /** It has work to finish, or something to recover. */
    UNFINISHED,
    /** A packet of an operation is on its way, or waits to be sent again. */
    CARRYING
  }

  /**
   * The answer of a node that is running.
   *
   * @param planned when the last of its operations that has a time of its own will start, or 0
   * @param round how long it takes to check all its routers and imports once, or 0 if it has none
   */
  @Id("surveyed")
  public record Answer(Activity activity, long planned, long round, PathStatus standing)
      implements Fact {}
}
