package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.util.HashMap;
import java.util.Map;
import lnetlab.host.WindowedHost;
import lnetlab.kfilnd.Job;
import lnetlab.wire.Window;

/**
 * Runs the NIC and LNet, and lends the node's state to one transaction actor at a time, so that a
 * node takes one step at a time in the model's order.
 */
final class NodeActor extends AbstractBehavior<NodeActor.Command> {
  sealed interface Command {}

  record RunWindow(Window.Work work) implements Command {}

  /** A transaction actor has taken its transition, and hands the node's state back. */
  enum Returned implements Command {
    INSTANCE
  }

  /** An actor is gone that the node cannot do without. */
  record Broken(String reason) implements Command {}

  /** The answer to a window. An exception in this actor fails the run too. */
  sealed interface Reply {}

  record Done(Window.Worked worked) implements Reply {}

  record Failed(String reason) implements Reply {}

  private final ActorRef<Reply> replyTo;
  private final WindowedHost node = new WindowedHost();
  private final Map<Integer, ActorRef<EndpointActor.Turn>> endpoints = new HashMap<>();

  static Behavior<Command> create(ActorRef<Reply> replyTo) {
    return Behaviors.setup(context -> new NodeActor(context, replyTo));
  }

  private NodeActor(ActorContext<Command> context, ActorRef<Reply> replyTo) {
    super(context);
    this.replyTo = replyTo;
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Returned.class, unused -> carryOn())
        .onMessage(RunWindow.class, this::onRunWindow)
        .onMessage(Broken.class, this::onBroken)
        .build();
  }

  private Behavior<Command> onRunWindow(RunWindow run) {
    node.open(run.work());
    return carryOn();
  }

  private Behavior<Command> onBroken(Broken broken) {
    replyTo.tell(new Failed(broken.reason()));
    return Behaviors.ignore();
  }

  private Behavior<Command> carryOn() {
    Job job = node.nextJob();
    if (job == null) {
      replyTo.tell(new Done(node.close()));
    } else {
      endpoints
          .computeIfAbsent(job.transaction().endpoint(), this::spawnEndpoint)
          .tell(new EndpointActor.Turn(job, node.host()));
    }
    return this;
  }

  private ActorRef<EndpointActor.Turn> spawnEndpoint(int number) {
    ActorRef<EndpointActor.Turn> endpoint =
        getContext().spawn(EndpointActor.create(getContext().getSelf()), "endpoint-" + number);
    getContext().watchWith(endpoint, new Broken("the actor of endpoint " + number + " stopped"));
    return endpoint;
  }
}
