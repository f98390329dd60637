package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.util.HashMap;
import java.util.Map;
import lnetlab.fabric.actor.Signal;
import lnetlab.host.Host;
import lnetlab.kfilnd.Job;
import lnetlab.kfilnd.Transaction;

/** An endpoint. It makes an actor for each of its transactions, and hands them their events. */
final class EndpointActor extends AbstractBehavior<EndpointActor.Command> {
  sealed interface Command {}

  /** An event for a transaction, with the loan of the node's state. */
  record Turn(Job job, Host host) implements Command {}

  private record Stopped(Transaction transaction) implements Command {}

  private record Live(Transaction transaction, ActorRef<Turn> actor) {}

  private final ActorRef<Signal> node;
  private final Map<Integer, Live> live = new HashMap<>();
  private long spawned;

  static Behavior<Command> create(ActorRef<Signal> node) {
    return Behaviors.setup(context -> new EndpointActor(context, node));
  }

  private EndpointActor(ActorContext<Command> context, ActorRef<Signal> node) {
    super(context);
    this.node = node;
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Turn.class, this::onTurn)
        .onMessage(Stopped.class, this::onStopped)
        .build();
  }

  private Behavior<Command> onTurn(Turn turn) {
    Transaction transaction = turn.job().transaction();
    Live entry = live.get(transaction.number());
    if (entry == null || entry.transaction() != transaction || transaction.isFreed()) {
      // A preempted thread can free a transaction between events. Its actor goes now.
      if (entry != null) {
        getContext().stop(entry.actor());
      }
      entry =
          new Live(
              transaction,
              getContext()
                  .spawn(TransactionActor.create(transaction, node), "transaction-" + ++spawned));
      getContext().watchWith(entry.actor(), new Stopped(transaction));
      live.put(transaction.number(), entry);
    }
    entry.actor().tell(turn);
    return this;
  }

  private Behavior<Command> onStopped(Stopped stopped) {
    Transaction transaction = stopped.transaction();
    live.computeIfPresent(
        transaction.number(), (number, entry) -> entry.transaction() == transaction ? null : entry);
    if (!transaction.isFreed()) {
      node.tell(
          new NodeActor.Broken(
              "the actor of transaction "
                  + transaction.number()
                  + " stopped while the transaction was live"));
    }
    return this;
  }
}
