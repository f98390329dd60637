package lnetlab.host;

import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;
import lnetlab.core.time.Action;
import lnetlab.lnet.Standing;

/** Asks a node of a site whether it has anything left to finish or recover. */
public record Survey() implements Action {
  /**
   * The answer of a node that is running.
   *
   * @param planned when the last of its operations that has a time of its own will start, or 0
   */
  @Id("surveyed")
  public record Answer(boolean busy, long planned, Standing standing) implements Fact {}
}
