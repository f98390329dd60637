package lnetlab.engine.cluster.actor;

import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import java.time.Duration;
import java.util.function.Consumer;
import lnetlab.fabric.actor.Systems;
import lnetlab.fabric.actor.TransportActor;
import lnetlab.fabric.actor.TransportEvent;
import lnetlab.fabric.wire.JvmControl;
import lnetlab.fabric.wire.JvmMessage;
import lnetlab.fabric.wire.Role;

/** The conductor's actor system, for a plain thread to use. */
public final class ConductorSystem implements AutoCloseable {
  private final ActorSystem<ConductorActor.Command> system;

  /** Starts listening. Events go to the listener, on an actor's thread. */
  public ConductorSystem(Config settings, Duration patience, Consumer<TransportEvent> listener) {
    system =
        Systems.start(
            Role.CONDUCTOR, settings, patience, ConductorActor.create(patience, listener));
  }

  /** The Akka address that the other JVMs attach to. */
  public String address() {
    return system.address().toString();
  }

  /** Whether the actors have stopped. Before {@link #close}, that is a failure. */
  public boolean hasStopped() {
    return system.whenTerminated().isCompleted();
  }

  public void send(String to, JvmMessage message) {
    tell(new TransportActor.Send(to, message));
  }

  /** A JVM that halts confirms nothing, so this must be repeated while it still says hello. */
  public void halt(String address, boolean powerOff) {
    tell(new TransportActor.SendUnconfirmed(address, new JvmControl.Halt(powerOff)));
  }

  public void disconnect(String address) {
    tell(new TransportActor.Disconnect(address));
  }

  private void tell(TransportActor.Command command) {
    system.tell(new ConductorActor.ToTransport(command));
  }

  @Override
  public void close() {
    system.terminate();
  }
}
