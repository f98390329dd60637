package lnetlab.node.actor;

import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import lnetlab.lnd.Address;
import lnetlab.lnd.Effects;
import lnetlab.lnd.TransactionPart;
import org.jspecify.annotations.Nullable;

/**
 * Holds one transaction's record, and takes each of its transitions. If it stops before it is
 * closed it tells its endpoint, which spares a death watch for every transaction.
 */
final class TransactionActor extends ExtensibleBehavior<TransactionActor.Command> {
  sealed interface Command {}

  /** An event for the transaction, and what is left of the step after it. */
  record Take(TransactionPart.Event event, Step rest) implements Command {}

  /** The transaction has been freed. */
  enum Close implements Command {
    INSTANCE
  }

  private final int number;
  private final Route route;
  private final Turns turns;
  private @Nullable TransactionPart transaction;
  private boolean closed;

  static Behavior<Command> create(int number, Route route) {
    return new TransactionActor(number, route);
  }

  private TransactionActor(int number, Route route) {
    this.number = number;
    this.route = route;
    turns = new Turns(Address.of(Address.Level.TRANSACTION, route.ni(), route.number(), number));
  }

  @Override
  public Behavior<Command> receive(TypedActorContext<Command> context, Command command) {
    if (command instanceof Take take) {
      route.passUp(turns.take(take.event(), take.rest(), TransactionPart.Event.class, this::take));
      return Behaviors.same();
    }
    closed = true;
    return Behaviors.stopped();
  }

  private void take(TransactionPart.Event event, Effects out) {
    if (transaction == null) {
      transaction = ((TransactionPart.Opening) event).open();
    }
    transaction.take(event, out);
  }

  @Override
  public Behavior<Command> receiveSignal(TypedActorContext<Command> context, Signal signal) {
    if (signal instanceof PostStop && !closed) {
      route.endpoint().tell(new EndpointActor.TransactionLost(number));
    }
    return Behaviors.same();
  }
}
