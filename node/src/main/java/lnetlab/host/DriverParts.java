package lnetlab.host;

import lnetlab.core.state.State;
import lnetlab.kernel.Slots;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.Ports;
import org.jspecify.annotations.Nullable;

/** An interface's driver and, unless actors hold them, its endpoints and transactions. */
final class DriverParts implements State {
  final Lnd lnd;
  final @Nullable State[] endpoints;
  final Slots<State> transactions = new Slots<>();

  DriverParts(InterfacePlan plan, Ports ports) {
    lnd = Drivers.of(plan.nid().net()).create(plan, ports);
    endpoints = new State[plan.endpoints()];
  }
}
