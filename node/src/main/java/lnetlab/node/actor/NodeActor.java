package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lnetlab.fabric.wire.Window;
import lnetlab.host.WindowedNode;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.Slots;
import lnetlab.lnd.PartsPort;
import lnetlab.lnd.Ports;

/**
 * Holds a node's LNet, applications, NICs and drivers. It sends each call for an endpoint or a
 * transaction to that part's actor, and goes on when that has answered. So a node does one thing at
 * a time, in the model's order.
 */
final class NodeActor extends AbstractBehavior<NodeActor.Command> {
  sealed interface Command {}

  record RunWindow(Window.Work work) implements Command {}

  /** What a part did in its turn: its calls, and what became of {@code fail_loc}. */
  record Answer(List<Call> calls, FailLoc failLoc, boolean hadDetail) implements Command {}

  record Spawned(Call.Callee transaction, ActorRef<TransactionActor.Command> actor)
      implements Command {}

  /** An actor is gone that the node cannot do without. */
  record Broken(String reason) implements Command {}

  /** The answer to a window. An exception in this actor fails the run too. */
  sealed interface Reply {}

  record Done(Window.Worked worked) implements Reply {}

  record Failed(String reason) implements Reply {}

  /** The actors below one interface. */
  private final class Parts implements PartsPort {
    final int ni;
    final Slots<ActorRef<EndpointActor.Command>> endpoints = new Slots<>();

    /** The transactions whose actors have yet to hear of them. */
    final Int2ObjectOpenHashMap<Maker> unmade = new Int2ObjectOpenHashMap<>();

    Parts(int ni) {
      this.ni = ni;
    }

    @Override
    public void openEndpoint(int number, Maker maker) {
      ActorRef<EndpointActor.Command> actor =
          getContext()
              .spawn(
                  EndpointActor.create(ni, maker, getContext().getSelf()),
                  "endpoint-" + ni + "-" + number);
      getContext().watchWith(actor, new Broken("the actor of endpoint " + number + " stopped"));
      endpoints.put(number, actor);
    }

    @Override
    public void openTransaction(int number, Maker maker) {
      unmade.put(number, maker);
    }

    @Override
    public void closeTransaction(int number) {
      unmade.remove(number);
    }
  }

  private final ActorRef<Reply> replyTo;
  private final WindowedNode window = new WindowedNode(this::portsOfDriver);
  private final Slots<Parts> interfaces = new Slots<>();
  private final Map<Call.Callee, ActorRef<TransactionActor.Command>> transactions = new HashMap<>();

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
        .onMessage(Answer.class, this::onAnswer)
        .onMessage(RunWindow.class, run -> replyIf(window.run(run.work())))
        .onMessage(Spawned.class, this::onSpawned)
        .onMessage(Broken.class, this::onBroken)
        .build();
  }

  private Ports portsOfDriver(int ni) {
    interfaces.put(ni, new Parts(ni));
    return new DriverPorts(ni, window.ports(ni), this::queue);
  }

  private Behavior<Command> onAnswer(Answer answer) {
    Ports node = window.ports(0);
    if (!answer.failLoc().equals(node.failLoc())) {
      node.setFailLoc(answer.failLoc());
    }
    if (answer.hadDetail()) {
      node.wantsDetail();
    }
    answer.calls().forEach(this::queue);
    return replyIf(window.resume());
  }

  private Behavior<Command> onSpawned(Spawned spawned) {
    transactions.put(spawned.transaction(), spawned.actor());
    return replyIf(window.resume());
  }

  private Behavior<Command> onBroken(Broken broken) {
    replyTo.tell(new Failed(broken.reason()));
    return Behaviors.ignore();
  }

  private Behavior<Command> replyIf(boolean windowIsOver) {
    if (windowIsOver) {
      replyTo.tell(new Done(window.close()));
    }
    return this;
  }

  private void queue(Call call) {
    window.errands().add(() -> make(call));
  }

  private void make(Call call) {
    int ni = call.callee().ni();
    switch (call.callee().kind()) {
      case NODE -> call.makeOn(window.ports(ni).node());
      case NIC -> call.makeOn(window.ports(ni).nic());
      case LNET -> call.makeOn(window.ports(ni).lnet());
      case PARTS -> call.makeOn(interfaces.get(ni));
      case DRIVER -> call.makeOn(window.driver(ni));
      case ENDPOINT -> {
        endpointOf(call.callee()).tell(new EndpointActor.Take(call, window.moment()));
        if (!call.isOneWay()) {
          window.errands().suspend();
        }
      }
      case TRANSACTION -> mailToTransaction(call);
    }
  }

  private void mailToTransaction(Call call) {
    Call.Callee callee = call.callee();
    ActorRef<TransactionActor.Command> actor = transactions.get(callee);
    if (actor == null) {
      endpointOf(callee).tell(new EndpointActor.Spawn(callee));
      queue(call);
    } else {
      actor.tell(
          new TransactionActor.Take(
              interfaces.get(callee.ni()).unmade.remove(callee.transaction()),
              call,
              window.moment()));
    }
    window.errands().suspend();
  }

  private ActorRef<EndpointActor.Command> endpointOf(Call.Callee callee) {
    return interfaces.get(callee.ni()).endpoints.get(callee.endpoint());
  }
}
