package lnetlab.cluster.actor;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.Config;
import java.util.function.Consumer;
import lnetlab.fabric.actor.Frame;
import lnetlab.fabric.actor.Post;
import lnetlab.fabric.actor.Signal;
import lnetlab.fabric.actor.Systems;
import lnetlab.wire.Control;
import lnetlab.wire.Role;
import lnetlab.wire.JvmMessage;

/** The conductor's actor system, as a queue that a plain thread can use. */
public final class ConductorSystem implements AutoCloseable {
  /** A message, and the address that it came from. */
  public record Letter(String from, JvmMessage message) {}

  private record Outgoing(String to, JvmMessage message) implements Signal {}

  private final ActorSystem<Signal> system;

  /** Starts listening. Letters go to the consumer, on an actor's thread. */
  public ConductorSystem(Config settings, Consumer<Letter> inbox) {
    system =
        Systems.start(
            Role.CONDUCTOR,
            settings,
            Behaviors.setup(
                context -> {
                  Post post = new Post(context);
                  return Behaviors.receiveMessage(
                      signal -> {
                        try {
                          relay(signal, post, inbox);
                        } catch (RuntimeException fault) {
                          context.getLog().error("Cannot go on", fault);
                          inbox.accept(new Letter("", new Control.Failure(fault.toString())));
                        }
                        return Behaviors.same();
                      });
                }));
  }

  private static void relay(Signal signal, Post post, Consumer<Letter> inbox) {
    if (signal instanceof Outgoing outgoing) {
      post.send(outgoing.to(), outgoing.message());
      return;
    }
    Frame frame = (Frame) signal;
    JvmMessage message = post.receive(frame);
    if (message instanceof Control.Hello) {
      post.send(frame.from(), new Control.Hello(Role.CONDUCTOR, 0, ProcessHandle.current().pid()));
    }
    if (message != null) {
      inbox.accept(new Letter(frame.from(), message));
    }
  }

  public static Config loopback() {
    return Systems.listeningOn("127.0.0.1", 0);
  }

  /** The Akka address that the other JVMs attach to. */
  public String address() {
    return system.address().toString();
  }

  public void send(String to, JvmMessage message) {
    system.tell(new Outgoing(to, message));
  }

  @Override
  public void close() {
    system.terminate();
  }
}
