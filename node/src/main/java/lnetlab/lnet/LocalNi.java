package lnetlab.lnet;

import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Constant;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.OnlyShown;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Tunables;

/** One of the node's own interfaces. */
public final class LocalNi implements State {
  /** What never changes about it. */
  private record Identity(int index, Nid nid, Driver driver) implements Constant {}

  private final Identity identity;
  private final Credits credits;
  private final HealthValue health = new HealthValue();

  @OnlyShown private final long[] counts = Tally.empty();

  @NotHashed("it follows from the plan and the changed settings")
  Tunables tunables;

  /** Whether its driver's timeout follows LNet's parameters. */
  boolean derivesTimeout;

  /** Its place among the interfaces in the order in which they were added, or -1 once removed. */
  int place;

  /** The status that pings and pushes give. */
  boolean up = true;

  boolean fatal;
  long lastChosen;
  long timesChosen;

  NetOptions options = NetOptions.NONE;

  /** When another node last pinged it while this one was a router. */
  @PointInTime long lastPinged = Time.NEVER;

  LocalNi(InterfacePlan plan) {
    identity = new Identity(plan.ni(), plan.nid(), Drivers.of(plan.nid().net()));
    tunables = plan.tunables();
    credits = new Credits(tunables.credits());
    place = plan.ni();
  }

  public int index() {
    return identity.index();
  }

  public Nid nid() {
    return identity.nid();
  }

  public Driver driver() {
    return identity.driver();
  }

  public Tunables tunables() {
    return tunables;
  }

  public NetOptions options() {
    return options;
  }

  public Credits credits() {
    return credits;
  }

  public HealthValue health() {
    return health;
  }

  public Tally tally() {
    return new Tally(counts);
  }

  public boolean isActive() {
    return place >= 0;
  }

  /** Whether its link is down. */
  public boolean isFatal() {
    return fatal;
  }

  /** Its status as {@code lnetctl net show} gives it. */
  public boolean isUp() {
    return up && !fatal;
  }

  boolean isOn(Net net) {
    return isActive() && nid().netBits() == net.bits();
  }
}
