package lnetlab.fabric.actor;

import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Receive;
import akka.actor.typed.javadsl.TimerScheduler;
import java.time.Duration;
import lnetlab.wire.Control;
import lnetlab.wire.JvmMessage;

/**
 * The top actor of a fabric member or a node. It keeps in touch with the conductor, and turns any
 * fault of its own into a message to it, since a run must never go on without a part.
 */
public abstract class AttachedActor extends AbstractBehavior<Signal> {
  private static final Duration BEAT = Duration.ofSeconds(1);

  /** This JVM is about to end unasked, so the conductor need not wait to notice its silence. */
  public record Leaving(String reason) implements Signal {}

  private enum Beat implements Signal {
    INSTANCE
  }

  private final RoleSettings role;
  private final Post post;
  private boolean heard;
  private int silentBeats;
  private boolean failed;

  protected AttachedActor(
      ActorContext<Signal> context, TimerScheduler<Signal> timers, RoleSettings role) {
    super(context);
    this.role = role;
    post = new Post(context);
    timers.startTimerWithFixedDelay(Beat.INSTANCE, BEAT);
    context.getSelf().tell(Beat.INSTANCE);
  }

  protected abstract void onMessage(String from, JvmMessage message);

  protected abstract void onNote(Signal note);

  protected final void send(String address, JvmMessage message) {
    post.send(address, message);
  }

  @Override
  public final Receive<Signal> createReceive() {
    return newReceiveBuilder().onAnyMessage(this::onSignal).build();
  }

  private Behavior<Signal> onSignal(Signal signal) {
    try {
      if (signal instanceof Frame frame) {
        onFrame(frame);
      } else if (signal instanceof Leaving leaving) {
        fail(leaving.reason());
      } else if (signal instanceof Beat) {
        onBeat();
      } else if (!failed) {
        onNote(signal);
      }
    } catch (RuntimeException fault) {
      getContext().getLog().error("Cannot go on", fault);
      fail(fault.toString());
    }
    return this;
  }

  private void onFrame(Frame frame) {
    JvmMessage message = post.receive(frame);
    if (message instanceof Control.Hello) {
      if (!heard) {
        getContext().getLog().info("The conductor has answered");
      }
      heard = true;
      silentBeats = 0;
    } else if (message instanceof Control.Halt halt) {
      getContext().getLog().info(halt.powerOff() ? "Powered off" : "The run is over");
      role
          .exit()
          .accept(halt.powerOff() ? RoleSettings.EXIT_POWERED_OFF : RoleSettings.EXIT_DONE);
    } else if (message != null && !failed) {
      onMessage(frame.from(), message);
    }
  }

  private void onBeat() {
    long allowed = role.patience().dividedBy(BEAT) * (heard ? 1 : RoleSettings.START_FACTOR);
    if (++silentBeats > allowed) {
      getContext()
          .getLog()
          .error(
              heard
                  ? "The conductor at {} has been silent for {} s"
                  : "No conductor answered at {} within {} s; check the address and the certificates",
              role.conductor(),
              silentBeats);
      role.exit().accept(RoleSettings.EXIT_FAILED);
    }
    send(
        Post.pathAt(role.conductor()),
        new Control.Hello(role.role(), role.index(), ProcessHandle.current().pid()));
  }

  protected final void fail(String reason) {
    failed = true;
    send(Post.pathAt(role.conductor()), new Control.Failure(reason));
  }
}
