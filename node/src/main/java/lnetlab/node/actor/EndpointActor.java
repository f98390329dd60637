package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import lnetlab.lnd.Address;
import lnetlab.lnd.Effects;
import lnetlab.lnd.EndpointPart;
import lnetlab.lnd.TransactionPart;
import org.jspecify.annotations.Nullable;

/**
 * Holds one endpoint: its MR keys, receive buffers and replay queue. It starts an actor for each of
 * its transactions, and fails the node if one stops before it is freed.
 */
final class EndpointActor extends AbstractBehavior<EndpointActor.Command> {
  sealed interface Command {}

  /** An event for the endpoint, and what is left of the step after it. */
  record Take(EndpointPart.Event event, Step rest) implements Command {}

  /** A step whose next effect is for one of its transactions. */
  record PassDown(Step step) implements Command {}

  /** A transaction's actor stopped unasked. */
  record TransactionLost(int number) implements Command {}

  private final Route route;
  private final Turns turns;
  private final Int2ObjectOpenHashMap<ActorRef<TransactionActor.Command>> transactions =
      new Int2ObjectOpenHashMap<>();
  private @Nullable EndpointPart endpoint;
  private long spawned;

  static Behavior<Command> create(
      int ni,
      int number,
      ActorRef<NodeActor.Command> node,
      ActorRef<InterfaceActor.Command> parent) {
    return Behaviors.setup(
        context ->
            new EndpointActor(context, new Route(ni, number, node, parent, context.getSelf())));
  }

  /** The message for a step whose next effect lies in this endpoint or below it. */
  static Command commandFor(Step step) {
    return step.event() instanceof EndpointPart.Event event
        ? new Take(event, step.rest())
        : new PassDown(step);
  }

  private EndpointActor(ActorContext<Command> context, Route route) {
    super(context);
    this.route = route;
    turns = new Turns(Address.of(Address.Level.ENDPOINT, route.ni(), route.number(), 0));
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(
            Take.class,
            take ->
                passOn(turns.take(take.event(), take.rest(), EndpointPart.Event.class, this::take)))
        .onMessage(PassDown.class, pass -> passOn(pass.step()))
        .onMessage(TransactionLost.class, this::onTransactionLost)
        .build();
  }

  private void take(EndpointPart.Event event, Effects out) {
    if (endpoint == null) {
      endpoint = ((EndpointPart.Opening) event).open();
    }
    endpoint.take(event, out);
  }

  private Behavior<Command> passOn(Step given) {
    Step step = given;
    while (route.contains(step.address())) {
      int number = Address.transaction(step.address());
      if (step.event() instanceof EndpointPart.Event event) {
        step = turns.take(event, step.rest(), EndpointPart.Event.class, this::take);
      } else if (step.event() instanceof TransactionPart.Close) {
        transactions.remove(number).tell(TransactionActor.Close.INSTANCE);
        step = step.rest();
      } else {
        transactions
            .computeIfAbsent(number, this::spawnTransaction)
            .tell(new TransactionActor.Take((TransactionPart.Event) step.event(), step.rest()));
        return this;
      }
    }
    route.passUp(step);
    return this;
  }

  private ActorRef<TransactionActor.Command> spawnTransaction(int number) {
    return getContext().spawn(TransactionActor.create(number, route), "transaction-" + ++spawned);
  }

  private Behavior<Command> onTransactionLost(TransactionLost lost) {
    route
        .node()
        .tell(
            new NodeActor.Broken(
                "the actor of transaction "
                    + lost.number()
                    + " stopped while the transaction was live"));
    return this;
  }
}
