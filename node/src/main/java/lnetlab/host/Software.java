package lnetlab.host;

import lnetlab.lnd.Driver;
import lnetlab.lnd.Tunables;
import lnetlab.release.Build;

/**
 * What a node boots with.
 *
 * @param tunables what the scenario sets for every driver of the node
 * @param responseTimeout how long LNet waits for an ACK or a REPLY, or 0 if the scenario does not
 *     say
 */
public record Software(Build build, Tunables tunables, long responseTimeout) {
  public Tunables tunablesOf(Driver driver) {
    return tunables.orElse(driver.defaults(build.release()));
  }
}
