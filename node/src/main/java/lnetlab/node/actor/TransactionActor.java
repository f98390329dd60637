package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import lnetlab.kfilnd.Transaction;
import lnetlab.node.actor.EndpointActor.Turn;

/**
 * Owns one transaction, takes each of its transitions, and stops when it is freed. If it stops any
 * sooner it says so itself, which spares a death watch for every transaction.
 */
final class TransactionActor extends ExtensibleBehavior<Turn> {
  private final Transaction transaction;
  private final ActorRef<NodeActor.Command> node;
  private boolean hasLoan;

  static Behavior<Turn> create(Transaction transaction, ActorRef<NodeActor.Command> node) {
    return new TransactionActor(transaction, node);
  }

  private TransactionActor(Transaction transaction, ActorRef<NodeActor.Command> node) {
    this.transaction = transaction;
    this.node = node;
  }

  @Override
  public Behavior<Turn> receive(TypedActorContext<Turn> context, Turn turn) {
    hasLoan = true;
    turn.host().run(turn.job());
    hasLoan = false;
    boolean freed = transaction.isFreed();
    node.tell(NodeActor.Returned.INSTANCE);
    return freed ? Behaviors.stopped() : Behaviors.same();
  }

  @Override
  public Behavior<Turn> receiveSignal(
      TypedActorContext<Turn> context, akka.actor.typed.Signal signal) {
    if (signal instanceof PostStop && (hasLoan || !transaction.isFreed())) {
      node.tell(
          new NodeActor.Broken(
              "the actor of transaction "
                  + transaction.number()
                  + " stopped while the transaction was live"));
    }
    return Behaviors.same();
  }
}
