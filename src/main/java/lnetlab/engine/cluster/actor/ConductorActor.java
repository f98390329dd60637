package lnetlab.engine.cluster.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import lnetlab.fabric.actor.TransportActor;
import lnetlab.fabric.actor.TransportEvent;
import lnetlab.fabric.wire.JvmControl;

/**
 * The top actor of the conductor's JVM. It welcomes each new JVM at once, however busy the
 * conductor's own thread is, and passes everything on to that thread.
 */
final class ConductorActor extends AbstractBehavior<ConductorActor.Command> {
  sealed interface Command {}

  record ToTransport(TransportActor.Command command) implements Command {}

  private record FromTransport(TransportEvent event) implements Command {}

  private final ActorRef<TransportActor.Command> transport;
  private final Consumer<TransportEvent> listener;
  private final Set<String> welcomed = new HashSet<>();

  static Behavior<Command> create(Duration patience, Consumer<TransportEvent> listener) {
    return Behaviors.setup(context -> new ConductorActor(context, patience, listener));
  }

  private ConductorActor(
      ActorContext<Command> context, Duration patience, Consumer<TransportEvent> listener) {
    super(context);
    this.listener = listener;
    transport =
        TransportActor.spawn(
            context, patience, context.messageAdapter(TransportEvent.class, FromTransport::new));
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(ToTransport.class, this::onToTransport)
        .onMessage(FromTransport.class, this::onFromTransport)
        .build();
  }

  private Behavior<Command> onToTransport(ToTransport to) {
    transport.tell(to.command());
    return this;
  }

  private Behavior<Command> onFromTransport(FromTransport from) {
    if (from.event() instanceof TransportEvent.Received received
        && received.message() instanceof JvmControl.Hello
        && welcomed.add(received.from())) {
      transport.tell(new TransportActor.Send(received.from(), new JvmControl.Welcome()));
    }
    listener.accept(from.event());
    return this;
  }
}
