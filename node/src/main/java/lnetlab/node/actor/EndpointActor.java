package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import lnetlab.host.Host;
import lnetlab.kfilnd.Job;
import lnetlab.kfilnd.Transaction;

/** An endpoint. It makes an actor for each of its transactions, and hands them their events. */
final class EndpointActor extends AbstractBehavior<EndpointActor.Turn> {

  /** An event for a transaction, with the loan of the node's state. */
  record Turn(Job job, Host host) {}

  private record Live(Transaction transaction, ActorRef<Turn> actor) {}

  private final ActorRef<NodeActor.Command> node;

  /** The latest transaction with each number. Numbers are reused, so this stays small. */
  private final Int2ObjectOpenHashMap<Live> live = new Int2ObjectOpenHashMap<>();

  private long spawned;

  static Behavior<Turn> create(ActorRef<NodeActor.Command> node) {
    return Behaviors.setup(context -> new EndpointActor(context, node));
  }

  private EndpointActor(ActorContext<Turn> context, ActorRef<NodeActor.Command> node) {
    super(context);
    this.node = node;
  }

  @Override
  public Receive<Turn> createReceive() {
    return newReceiveBuilder().onAnyMessage(this::onTurn).build();
  }

  private Behavior<Turn> onTurn(Turn turn) {
    Transaction transaction = turn.job().transaction();
    Live entry = live.get(transaction.number());
    if (entry == null || entry.transaction() != transaction || transaction.isFreed()) {
      // A preempted thread can free a transaction between events, which leaves its actor running.
      if (entry != null) {
        getContext().stop(entry.actor());
      }
      entry =
          new Live(
              transaction,
              getContext()
                  .spawn(TransactionActor.create(transaction, node), "transaction-" + ++spawned));
      live.put(transaction.number(), entry);
    }
    entry.actor().tell(turn);
    return this;
  }
}
