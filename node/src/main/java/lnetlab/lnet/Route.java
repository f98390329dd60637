package lnetlab.lnet;

import lnetlab.core.state.Shared;

/** A way to a remote net. */
public final class Route implements Shared {
  private final SitePlan.Route plan;
  Peer gateway;

  /** The flag that decides where discovery cannot. */
  boolean flaggedUp;

  /** Whether the gateway lists the remote net among its own. */
  boolean gatewayOnNet;

  /** Its state when it was last looked at, so that a change can be told. */
  boolean wasAlive;

  /** The same for its flag. */
  boolean wasFlaggedUp;

  long lastChosen;

  Route(SitePlan.Route plan, Peer gateway, boolean up) {
    this.plan = plan;
    this.gateway = gateway;
    flaggedUp = up;
    wasAlive = up;
    wasFlaggedUp = up;
  }

  /** The route as it was added. */
  public SitePlan.Route plan() {
    return plan;
  }

  public Peer gateway() {
    return gateway;
  }

  public boolean isSingleHop() {
    return plan.hops() == 1 || gatewayOnNet;
  }

  int hops() {
    return Math.max(1, plan.hops());
  }
}
