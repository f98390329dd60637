package lnetlab.node.actor;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import lnetlab.core.state.State;
import lnetlab.host.WindowedNode;
import lnetlab.lnd.PartsPort;
import org.jspecify.annotations.Nullable;

/**
 * Holds the record of the transaction with one number, and takes each of its transitions. Numbers
 * are used again, and so are their actors, since to start one costs as much as a whole transfer.
 */
final class TransactionActor extends ExtensibleBehavior<TransactionActor.Command> {
  sealed interface Command {}

  /** A call for the transaction. Its first one says how to make it. */
  record Take(PartsPort.@Nullable Maker maker, Call call, WindowedNode.Moment moment)
      implements Command {}

  private final ActorRef<NodeActor.Command> node;
  private final ActorPorts ports;
  private @Nullable State transaction;

  private TransactionActor(int ni, ActorRef<NodeActor.Command> node) {
    this.node = node;
    ports = new ActorPorts(ni);
  }

  static Behavior<Command> create(int ni, ActorRef<NodeActor.Command> node) {
    return new TransactionActor(ni, node);
  }

  @Override
  public Behavior<Command> receive(TypedActorContext<Command> context, Command command) {
    Take take = (Take) command;
    transaction = take.maker() == null ? requireNonNull(transaction) : take.maker().make(ports);
    node.tell(ports.takeTurn(take.call(), take.moment(), transaction));
    return Behaviors.same();
  }

  @Override
  public Behavior<Command> receiveSignal(TypedActorContext<Command> context, Signal signal) {
    return Behaviors.unhandled();
  }
}
