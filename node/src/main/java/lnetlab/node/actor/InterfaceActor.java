package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import lnetlab.lnd.Address;
import lnetlab.lnd.Dispatch;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.InterfaceEvent;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;

/** Holds the driver of one interface, such as kfilnd's peer cache, and supervises its endpoints. */
final class InterfaceActor extends AbstractBehavior<InterfaceActor.Command> {
  sealed interface Command {}

  /** An event for the driver, and what is left of the step after it. */
  record Take(InterfaceEvent event, Step rest) implements Command {}

  /** A step whose next effect is for one of its endpoints or transactions. */
  record PassDown(Step step) implements Command {}

  private record EndpointStopped(int number) implements Command {}

  private final Lnd driver;
  private final Turns turns;
  private final int ni;
  private final ActorRef<NodeActor.Command> node;
  private final Int2ObjectOpenHashMap<ActorRef<EndpointActor.Command>> endpoints =
      new Int2ObjectOpenHashMap<>();

  static Behavior<Command> create(InterfacePlan plan, ActorRef<NodeActor.Command> node) {
    return Behaviors.setup(context -> new InterfaceActor(context, plan, node));
  }

  /** The message for a step whose next effect lies in this interface or below it. */
  static Command commandFor(Step step) {
    return step.event() instanceof InterfaceEvent event
        ? new Take(event, step.rest())
        : new PassDown(step);
  }

  private InterfaceActor(
      ActorContext<Command> context, InterfacePlan plan, ActorRef<NodeActor.Command> node) {
    super(context);
    this.node = node;
    driver = Drivers.of(plan.nid().net()).create(plan);
    ni = plan.ni();
    turns = new Turns(Address.of(Address.Level.INTERFACE, ni, 0, 0));
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Take.class, this::onTake)
        .onMessage(PassDown.class, pass -> passOn(pass.step()))
        .onMessage(EndpointStopped.class, this::onEndpointStopped)
        .build();
  }

  private Behavior<Command> onTake(Take take) {
    return passOn(
        turns.take(
            take.event(),
            take.rest(),
            InterfaceEvent.class,
            (event, out) -> Dispatch.deliver(event, driver, out)));
  }

  private Behavior<Command> passOn(Step step) {
    long next = step.address();
    if (Address.level(next) == Address.Level.NODE || Address.ni(next) != ni) {
      node.tell(new NodeActor.Continue(step));
    } else {
      endpoints
          .computeIfAbsent(Address.endpoint(next), this::spawnEndpoint)
          .tell(EndpointActor.commandFor(step));
    }
    return this;
  }

  private ActorRef<EndpointActor.Command> spawnEndpoint(int number) {
    ActorRef<EndpointActor.Command> actor =
        getContext()
            .spawn(
                EndpointActor.create(ni, number, node, getContext().getSelf()),
                "endpoint-" + number);
    getContext().watchWith(actor, new EndpointStopped(number));
    return actor;
  }

  private Behavior<Command> onEndpointStopped(EndpointStopped stopped) {
    node.tell(new NodeActor.Broken("the actor of endpoint " + stopped.number() + " stopped"));
    return this;
  }
}
