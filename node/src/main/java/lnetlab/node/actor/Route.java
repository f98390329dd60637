package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import lnetlab.lnd.Address;

/** The actors above an endpoint's transactions, and which of them a step must go to next. */
record Route(
    int ni,
    int number,
    ActorRef<NodeActor.Command> node,
    ActorRef<InterfaceActor.Command> driver,
    ActorRef<EndpointActor.Command> endpoint) {
  /** Whether the address is the endpoint's, or one of its transactions'. */
  boolean contains(long address) {
    return Address.level(address).compareTo(Address.Level.ENDPOINT) >= 0
        && Address.ni(address) == ni
        && Address.endpoint(address) == number;
  }

  /** Sends the step to the lowest of them that has its next effect at or below it. */
  void passUp(Step step) {
    long next = step.address();
    if (contains(next)) {
      endpoint.tell(EndpointActor.commandFor(step));
    } else if (Address.level(next) != Address.Level.NODE && Address.ni(next) == ni) {
      driver.tell(InterfaceActor.commandFor(step));
    } else {
      node.tell(new NodeActor.Continue(step));
    }
  }
}
