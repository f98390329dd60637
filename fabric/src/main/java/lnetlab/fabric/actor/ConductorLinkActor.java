package lnetlab.fabric.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.time.Duration;
import lnetlab.fabric.wire.JvmControl;
import lnetlab.fabric.wire.JvmMessage;
import org.jspecify.annotations.Nullable;

/**
 * Offers a fabric member's or a node's JVM to the conductor, and tells it of a failure. It ends the
 * JVM when the conductor says so, or is lost.
 */
public final class ConductorLinkActor extends AbstractBehavior<ConductorLinkActor.Command> {
  private static final Duration TICK = Duration.ofSeconds(1);

  /** The messages of this actor. */
  public sealed interface Command {}

  public record Welcomed(String conductor) implements Command {}

  public record Halted(boolean powerOff) implements Command {}

  /** Some JVM has fallen silent, which may be the conductor's. */
  public record Silent(String address) implements Command {}

  /** This JVM cannot go on, and a run must never go on without a part. */
  public record Fail(String reason) implements Command {}

  private record Tick() implements Command {}

  private final RoleSettings settings;
  private final ActorRef<TransportActor.Command> transport;
  private @Nullable String conductor;
  private JvmControl.@Nullable Failure failure;
  private long ticks;

  /** Starts the link under a JVM's top actor, which gets a signal if it ever stops. */
  public static ActorRef<Command> spawn(
      ActorContext<?> top, RoleSettings settings, ActorRef<TransportActor.Command> transport) {
    ActorRef<Command> link = top.spawn(create(settings, transport), "conductor-link");
    top.watch(link);
    return link;
  }

  private static Behavior<Command> create(
      RoleSettings settings, ActorRef<TransportActor.Command> transport) {
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(
                timers -> {
                  timers.startTimerWithFixedDelay(new Tick(), TICK);
                  context.getSelf().tell(new Tick());
                  return new ConductorLinkActor(context, settings, transport);
                }));
  }

  private ConductorLinkActor(
      ActorContext<Command> context,
      RoleSettings settings,
      ActorRef<TransportActor.Command> transport) {
    super(context);
    context.setLoggerName(ConductorLinkActor.class);
    this.settings = settings;
    this.transport = transport;
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Tick.class, unused -> onTick())
        .onMessage(Welcomed.class, this::onWelcomed)
        .onMessage(Halted.class, this::onHalted)
        .onMessage(Silent.class, this::onSilent)
        .onMessage(Fail.class, this::onFail)
        .build();
  }

  private Behavior<Command> onTick() {
    Duration allowed = settings.patience().multipliedBy(RoleSettings.START_FACTOR);
    if (conductor == null && ++ticks > allowed.dividedBy(TICK)) {
      giveUp(
          "No conductor answered at {} within {} s; check the address and the certificates",
          allowed);
    }
    send(new JvmControl.Hello(settings.role(), settings.index(), ProcessHandle.current().pid()));
    if (failure != null) {
      send(failure);
    }
    return this;
  }

  private Behavior<Command> onWelcomed(Welcomed welcomed) {
    getContext().getLog().info("The conductor has answered");
    conductor = welcomed.conductor();
    return this;
  }

  private Behavior<Command> onHalted(Halted halted) {
    getContext().getLog().info(halted.powerOff() ? "Powered off" : "The run is over");
    settings
        .exit()
        .accept(halted.powerOff() ? RoleSettings.EXIT_POWERED_OFF : RoleSettings.EXIT_DONE);
    return this;
  }

  private Behavior<Command> onSilent(Silent silent) {
    if (silent.address().equals(conductor)) {
      giveUp("The conductor at {} has been silent for {} s", settings.patience());
    }
    return this;
  }

  private Behavior<Command> onFail(Fail fail) {
    if (failure == null) {
      failure = new JvmControl.Failure(fail.reason());
      send(failure);
    }
    return this;
  }

  /** A conductor's own child ends with it, and so can wait for one that is only suspended. */
  private void giveUp(String format, Duration waited) {
    if (!settings.childOfConductor()) {
      getContext().getLog().error(format, settings.conductor(), waited.toSeconds());
      settings.exit().accept(RoleSettings.EXIT_FAILED);
    }
  }

  private void send(JvmMessage message) {
    String to = conductor == null ? TransportActor.addressIn(settings.conductor()) : conductor;
    transport.tell(new TransportActor.SendUnconfirmed(to, message));
  }
}
