package lnetlab.fabric.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.Behavior;
import akka.actor.typed.delivery.ConsumerController;
import akka.actor.typed.delivery.ProducerController;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import lnetlab.fabric.wire.JvmMessage;
import org.jspecify.annotations.Nullable;

/**
 * Both directions between this JVM and one other. Artery drops what is too large, too much, or in
 * flight at a reset, so Akka's reliable delivery splits, paces and resends the messages.
 *
 * <p>That would resend for ever, so a probe asks for a confirmation once a second. It takes the
 * same way as the messages. Akka's own heartbeats have another TCP connection and other threads,
 * and go on when messages do not.
 */
final class ConnectionActor extends AbstractBehavior<ConnectionActor.Command> {
  private static final Duration TICK = Duration.ofSeconds(1);

  sealed interface Command {}

  record Send(JvmMessage message) implements Command {}

  record Arrived(ConsumerController.SequencedMessage<JvmMessage> envelope) implements Command {}

  private record MaySend(ProducerController.RequestNext<JvmMessage> demand) implements Command {}

  private record Delivered(ConsumerController.Delivery<JvmMessage> delivery) implements Command {}

  private record ProbeConfirmed() implements Command {}

  private record Tick() implements Command {}

  private record Probe() implements JvmMessage {}

  private final String peer;
  private final long patienceTicks;
  private final ActorRef<TransportEvent> owner;
  private final ActorRef<ConsumerController.Command<JvmMessage>> consumer;
  private final ActorRef<Object> confirmations;
  private final Deque<JvmMessage> unsent = new ArrayDeque<>();
  private ProducerController.@Nullable RequestNext<JvmMessage> demand;
  private boolean probing;

  /** Counted in ticks, so that a JVM that was itself suspended blames nobody. */
  private long silentTicks;

  static Behavior<Command> create(
      String self, String peer, Duration patience, ActorRef<TransportEvent> owner) {
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(
                timers -> {
                  timers.startTimerWithFixedDelay(new Tick(), TICK);
                  return new ConnectionActor(context, self, peer, patience, owner);
                }));
  }

  private ConnectionActor(
      ActorContext<Command> context,
      String self,
      String peer,
      Duration patience,
      ActorRef<TransportEvent> owner) {
    super(context);
    this.peer = peer;
    this.owner = owner;
    patienceTicks = Math.max(1, patience.dividedBy(TICK));
    confirmations =
        context.messageAdapter(Long.class, unused -> new ProbeConfirmed()).unsafeUpcast();

    ActorRef<ProducerController.Command<JvmMessage>> producer =
        context.spawn(
            ProducerController.create(JvmMessage.class, self, Optional.empty()), "producer");
    context.watch(producer);
    producer.tell(
        new ProducerController.Start<>(
            context.messageAdapter(
                ProducerController.<JvmMessage>requestNextClass(), MaySend::new)));
    producer.tell(
        new ProducerController.RegisterConsumer<JvmMessage>(
            ActorRefResolver.get(context.getSystem()).resolveActorRef(peer)));

    consumer = context.spawn(ConsumerController.<JvmMessage>create(), "consumer");
    context.watch(consumer);
    consumer.tell(
        new ConsumerController.Start<>(
            context.messageAdapter(
                ConsumerController.<JvmMessage>deliveryClass(), Delivered::new)));
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Send.class, this::onSend)
        .onMessage(MaySend.class, this::onMaySend)
        .onMessage(Arrived.class, this::onArrived)
        .onMessage(Delivered.class, this::onDelivered)
        .onMessage(Tick.class, unused -> onTick())
        .onMessage(ProbeConfirmed.class, unused -> onProbeConfirmed())
        .build();
  }

  private Behavior<Command> onSend(Send send) {
    unsent.add(send.message());
    return sendNext();
  }

  private Behavior<Command> onMaySend(MaySend may) {
    demand = may.demand();
    return sendNext();
  }

  private Behavior<Command> onArrived(Arrived arrived) {
    consumer.tell(arrived.envelope());
    return this;
  }

  private Behavior<Command> onDelivered(Delivered delivered) {
    JvmMessage message = delivered.delivery().message();
    if (!(message instanceof Probe)) {
      owner.tell(new TransportEvent.Received(peer, message));
    }
    delivered.delivery().confirmTo().tell(ConsumerController.confirmed());
    return this;
  }

  private Behavior<Command> onTick() {
    if (!probing) {
      probing = true;
      unsent.addFirst(new Probe());
    } else if (++silentTicks % patienceTicks == 0) {
      owner.tell(new TransportEvent.Silent(peer));
    }
    return sendNext();
  }

  private Behavior<Command> onProbeConfirmed() {
    probing = false;
    silentTicks = 0;
    return this;
  }

  private Behavior<Command> sendNext() {
    if (demand != null && !unsent.isEmpty()) {
      JvmMessage message = unsent.remove();
      if (message instanceof Probe) {
        demand
            .askNextTo()
            .tell(new ProducerController.MessageWithConfirmation<>(message, confirmations));
      } else {
        demand.sendNextTo().tell(message);
      }
      demand = null;
    }
    return this;
  }
}
