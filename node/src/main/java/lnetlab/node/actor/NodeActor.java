package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.TimerScheduler;
import java.util.HashMap;
import java.util.Map;
import lnetlab.fabric.actor.AttachedActor;
import lnetlab.fabric.actor.RoleSettings;
import lnetlab.fabric.actor.Signal;
import lnetlab.host.WindowedHost;
import lnetlab.kfilnd.Job;
import lnetlab.wire.Window;
import lnetlab.wire.JvmMessage;

/**
 * A node's top actor. It runs the NIC and LNet, and lends the node's state to one transaction actor
 * at a time, so that a node takes one step at a time in the model's order.
 */
public final class NodeActor extends AttachedActor {
  /** A transaction actor has taken its transition, and hands the node's state back. */
  enum Returned implements Signal {
    INSTANCE
  }

  /** An actor is gone that the node cannot do without. */
  record Broken(String reason) implements Signal {}

  private final WindowedHost node = new WindowedHost();
  private final Map<Integer, ActorRef<EndpointActor.Turn>> endpoints = new HashMap<>();
  private String member = "";

  public static Behavior<Signal> create(RoleSettings role) {
    return Behaviors.setup(
        context -> Behaviors.withTimers(timers -> new NodeActor(context, timers, role)));
  }

  private NodeActor(
      ActorContext<Signal> context, TimerScheduler<Signal> timers, RoleSettings role) {
    super(context, timers, role);
  }

  @Override
  protected void onMessage(String from, JvmMessage message) {
    member = from;
    node.open((Window.Work) message);
    carryOn();
  }

  @Override
  protected void onNote(Signal note) {
    if (note instanceof Broken broken) {
      fail(broken.reason());
    } else {
      carryOn();
    }
  }

  private void carryOn() {
    Job job = node.nextJob();
    if (job == null) {
      send(member, node.close());
    } else {
      endpoints
          .computeIfAbsent(job.transaction().endpoint(), this::spawnEndpoint)
          .tell(new EndpointActor.Turn(job, node.host()));
    }
  }

  private ActorRef<EndpointActor.Turn> spawnEndpoint(int number) {
    ActorRef<EndpointActor.Turn> endpoint =
        getContext().spawn(EndpointActor.create(getContext().getSelf()), "endpoint-" + number);
    getContext().watchWith(endpoint, new Broken("the actor of endpoint " + number + " stopped"));
    return endpoint;
  }
}
