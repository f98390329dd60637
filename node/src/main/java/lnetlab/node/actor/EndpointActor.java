package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import lnetlab.core.state.State;
import lnetlab.host.WindowedNode;
import lnetlab.lnd.PartsPort;

/**
 * Holds one endpoint: its MR keys, receive buffers and replay queue. It starts the actors of its
 * transactions, and fails the node if one stops.
 */
final class EndpointActor extends AbstractBehavior<EndpointActor.Command> {
  sealed interface Command {}

  /** A call for the endpoint. */
  record Take(Call call, WindowedNode.Moment moment) implements Command {}

  /** A transaction has a number that none of this endpoint's has had before. */
  record Spawn(Call.Callee transaction) implements Command {}

  record TransactionLost(int number) implements Command {}

  private final ActorRef<NodeActor.Command> node;
  private final ActorPorts ports;
  private final State endpoint;

  static Behavior<Command> create(int ni, PartsPort.Maker maker, ActorRef<NodeActor.Command> node) {
    return Behaviors.setup(context -> new EndpointActor(context, ni, maker, node));
  }

  private EndpointActor(
      ActorContext<Command> context,
      int ni,
      PartsPort.Maker maker,
      ActorRef<NodeActor.Command> node) {
    super(context);
    this.node = node;
    ports = new ActorPorts(ni);
    endpoint = maker.make(ports);
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Take.class, this::onTake)
        .onMessage(Spawn.class, this::onSpawn)
        .onMessage(TransactionLost.class, this::onTransactionLost)
        .build();
  }

  private Behavior<Command> onTake(Take take) {
    NodeActor.Answer answer = ports.takeTurn(take.call(), take.moment(), endpoint);
    if (!take.call().isOneWay()) {
      node.tell(answer);
    } else if (!answer.calls().isEmpty()) {
      throw new IllegalStateException(take.call().method() + " is one-way, but calls a port");
    }
    return this;
  }

  private Behavior<Command> onSpawn(Spawn spawn) {
    int number = spawn.transaction().transaction();
    ActorRef<TransactionActor.Command> actor =
        getContext()
            .spawn(
                TransactionActor.create(spawn.transaction().ni(), node), "transaction-" + number);
    getContext().watchWith(actor, new TransactionLost(number));
    node.tell(new NodeActor.Spawned(spawn.transaction(), actor));
    return this;
  }

  private Behavior<Command> onTransactionLost(TransactionLost lost) {
    node.tell(new NodeActor.Broken("the actor of transaction " + lost.number() + " stopped"));
    return this;
  }
}
