package lnetlab.fabric.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.Behavior;
import akka.actor.typed.delivery.ConsumerController.SequencedMessage;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import lnetlab.fabric.wire.JvmMessage;

/**
 * Carries a JVM's messages to and from the others, with a {@link ConnectionActor} for each.
 *
 * <p>A JVM's address is its inbox as a serialized actor reference. That ends in a random number, so
 * nothing that was meant for one JVM reaches a later one on the same port.
 */
public final class TransportActor extends AbstractBehavior<TransportActor.Command> {
  /** The messages of this actor. */
  public sealed interface Command {}

  /** The message arrives exactly once and in order, unless the JVM is reported as silent. */
  public record Send(String to, JvmMessage message) implements Command {}

  /** Needs no connection, and may get lost or come twice. It is for messages that are repeated. */
  public record SendUnconfirmed(String to, JvmMessage message) implements Command {}

  /** The JVM is gone for good, so nothing more is resent to it. */
  public record Disconnect(String address) implements Command {}

  private record Unconfirmed(String from, JvmMessage message) implements Command, JvmMessage {}

  private record Sequenced(SequencedMessage<JvmMessage> envelope) implements Command {}

  private final ActorRef<TransportEvent> owner;
  private final Duration patience;
  private final ActorRefResolver resolver;
  private final String address;
  private final Map<String, ActorRef<ConnectionActor.Command>> connections = new HashMap<>();
  private final Set<String> disconnected = new HashSet<>();

  /** Starts the transport under a JVM's top actor, which gets a signal if it ever stops. */
  public static ActorRef<Command> spawn(
      ActorContext<?> top, Duration patience, ActorRef<TransportEvent> owner) {
    ActorRef<Command> transport =
        top.spawn(
            Behaviors.setup(context -> new TransportActor(context, patience, owner)), "transport");
    top.watch(transport);
    return transport;
  }

  /** An address for whichever JVM has the actor system with this Akka address. */
  public static String addressIn(String system) {
    return system + "/user/transport/inbox";
  }

  private TransportActor(
      ActorContext<Command> context, Duration patience, ActorRef<TransportEvent> owner) {
    super(context);
    this.patience = patience;
    this.owner = owner;
    resolver = ActorRefResolver.get(context.getSystem());
    address = resolver.toSerializationFormat(context.spawn(inbox(context.getSelf()), "inbox"));
  }

  /** A message adapter with a name, since Akka's envelopes cannot be commands of ours. */
  @SuppressWarnings("unchecked")
  private static Behavior<Object> inbox(ActorRef<Command> transport) {
    return Behaviors.receiveMessage(
        message -> {
          if (message instanceof SequencedMessage<?> envelope) {
            transport.tell(new Sequenced((SequencedMessage<JvmMessage>) envelope));
          } else if (message instanceof Unconfirmed unconfirmed) {
            transport.tell(unconfirmed);
          }
          return Behaviors.same();
        });
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Send.class, this::onSend)
        .onMessage(Sequenced.class, this::onSequenced)
        .onMessage(SendUnconfirmed.class, this::onSendUnconfirmed)
        .onMessage(Unconfirmed.class, this::onUnconfirmed)
        .onMessage(Disconnect.class, this::onDisconnect)
        .build();
  }

  private Behavior<Command> onSend(Send send) {
    tellConnection(send.to(), new ConnectionActor.Send(send.message()));
    return this;
  }

  private Behavior<Command> onSequenced(Sequenced sequenced) {
    tellConnection(
        sequenced.envelope().producerId(), new ConnectionActor.Arrived(sequenced.envelope()));
    return this;
  }

  private Behavior<Command> onSendUnconfirmed(SendUnconfirmed send) {
    resolver.resolveActorRef(send.to()).tell(new Unconfirmed(address, send.message()));
    return this;
  }

  private Behavior<Command> onUnconfirmed(Unconfirmed unconfirmed) {
    owner.tell(new TransportEvent.Received(unconfirmed.from(), unconfirmed.message()));
    return this;
  }

  private Behavior<Command> onDisconnect(Disconnect disconnect) {
    disconnected.add(disconnect.address());
    ActorRef<ConnectionActor.Command> connection = connections.remove(disconnect.address());
    if (connection != null) {
      getContext().unwatch(connection);
      getContext().stop(connection);
    }
    return this;
  }

  /** A second connection to one JVM would deliver again what the first had not yet confirmed. */
  private void tellConnection(String peer, ConnectionActor.Command command) {
    if (!disconnected.contains(peer)) {
      connections.computeIfAbsent(peer, this::connect).tell(command);
    }
  }

  private ActorRef<ConnectionActor.Command> connect(String peer) {
    ActorRef<ConnectionActor.Command> connection =
        getContext().spawnAnonymous(ConnectionActor.create(address, peer, patience, owner));
    getContext().watch(connection);
    return connection;
  }
}
