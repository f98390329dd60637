package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.ChildFailed;
import akka.actor.typed.Terminated;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import lnetlab.fabric.actor.ConductorLinkActor;
import lnetlab.fabric.actor.RoleSettings;
import lnetlab.fabric.actor.TransportActor;
import lnetlab.fabric.actor.TransportEvent;
import lnetlab.fabric.wire.JvmControl;
import lnetlab.fabric.wire.JvmMessage;
import lnetlab.fabric.wire.Window;

/**
 * The top actor of a node's JVM. It carries messages between the other JVMs and the {@link
 * NodeActor}, and knows nothing of the model.
 */
public final class NodeJvmActor extends AbstractBehavior<NodeJvmActor.Command> {
  /** The messages of this actor. */
  public sealed interface Command {}

  private record FromTransport(TransportEvent event) implements Command {}

  private record FromNode(NodeActor.Reply reply) implements Command {}

  private final ActorRef<TransportActor.Command> transport;
  private final ActorRef<ConductorLinkActor.Command> link;
  private final ActorRef<NodeActor.Command> node;
  private String member = "";

  public static Behavior<Command> create(RoleSettings settings) {
    return Behaviors.setup(context -> new NodeJvmActor(context, settings));
  }

  private NodeJvmActor(ActorContext<Command> context, RoleSettings settings) {
    super(context);
    transport =
        TransportActor.spawn(
            context,
            settings.patience(),
            context.messageAdapter(TransportEvent.class, FromTransport::new));
    link = ConductorLinkActor.spawn(context, settings, transport);
    node =
        context.spawn(
            NodeActor.create(context.messageAdapter(NodeActor.Reply.class, FromNode::new)), "node");
    context.watch(node);
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(FromTransport.class, from -> onTransport(from.event()))
        .onMessage(FromNode.class, from -> onReply(from.reply()))
        .onSignal(
            Terminated.class,
            stopped -> stopped.getRef().path().equals(node.path()),
            this::onNodeStopped)
        .build();
  }

  private Behavior<Command> onTransport(TransportEvent event) {
    if (event instanceof TransportEvent.Received received) {
      onReceived(received.from(), received.message());
    } else if (event instanceof TransportEvent.Silent silent) {
      link.tell(new ConductorLinkActor.Silent(silent.address()));
    }
    return this;
  }

  private void onReceived(String from, JvmMessage message) {
    if (message instanceof JvmControl.Welcome) {
      link.tell(new ConductorLinkActor.Welcomed(from));
    } else if (message instanceof JvmControl.Halt halt) {
      link.tell(new ConductorLinkActor.Halted(halt.powerOff()));
    } else {
      member = from;
      node.tell(new NodeActor.RunWindow((Window.Work) message));
    }
  }

  private Behavior<Command> onReply(NodeActor.Reply reply) {
    if (reply instanceof NodeActor.Done done) {
      transport.tell(new TransportActor.Send(member, done.worked()));
    } else if (reply instanceof NodeActor.Failed failed) {
      link.tell(new ConductorLinkActor.Fail(failed.reason()));
    }
    return this;
  }

  private Behavior<Command> onNodeStopped(Terminated stopped) {
    link.tell(
        new ConductorLinkActor.Fail(
            stopped instanceof ChildFailed failed
                ? failed.getCause().toString()
                : "the node's actor stopped"));
    return this;
  }
}
