package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import lnetlab.fabric.actor.Signal;
import lnetlab.kfilnd.Transaction;

/** Owns one transaction, takes each of its transitions, and stops when it is freed. */
final class TransactionActor {
  private TransactionActor() {}

  static Behavior<EndpointActor.Turn> create(Transaction transaction, ActorRef<Signal> node) {
    return Behaviors.receiveMessage(
        turn -> {
          turn.host().run(turn.job());
          boolean freed = transaction.isFreed();
          node.tell(NodeActor.Returned.INSTANCE);
          return freed ? Behaviors.stopped() : Behaviors.same();
        });
  }
}
