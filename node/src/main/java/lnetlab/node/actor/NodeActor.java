package lnetlab.node.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lnetlab.fabric.wire.Window;
import lnetlab.host.Node;
import lnetlab.host.WindowedNode;
import lnetlab.lnd.Address;
import lnetlab.lnd.Effects;
import lnetlab.lnd.NodeEvent;
import org.jspecify.annotations.Nullable;

/** Holds a node's LNet, applications and NICs. Each step begins and ends here. */
final class NodeActor extends AbstractBehavior<NodeActor.Command> {
  sealed interface Command {}

  record RunWindow(Window.Work work) implements Command {}

  /** The step is back, with an effect for the node or with none left. */
  record Continue(Step step) implements Command {}

  /** An actor is gone that the node cannot do without. */
  record Broken(String reason) implements Command {}

  /** The answer to a window. An exception in this actor fails the run too. */
  sealed interface Reply {}

  record Done(Window.Worked worked) implements Reply {}

  record Failed(String reason) implements Reply {}

  private final ActorRef<Reply> replyTo;
  private final WindowedNode window = new WindowedNode();
  private final Effects effects = new Effects();
  private final List<Step.Effect> scratch = new ArrayList<>();
  private final Map<Integer, ActorRef<InterfaceActor.Command>> interfaces = new HashMap<>();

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
        .onMessage(Continue.class, back -> onContinue(back.step()))
        .onMessage(RunWindow.class, this::onRunWindow)
        .onMessage(Broken.class, this::onBroken)
        .build();
  }

  private Behavior<Command> onRunWindow(RunWindow run) {
    window.open(run.work());
    return runSteps();
  }

  private Behavior<Command> onContinue(Step step) {
    effects.setFailLoc(step.view().failLoc());
    return carryOut(step) ? runSteps() : this;
  }

  private Behavior<Command> onBroken(Broken broken) {
    replyTo.tell(new Failed(broken.reason()));
    return Behaviors.ignore();
  }

  private Behavior<Command> runSteps() {
    while (window.beginStep(effects)) {
      if (!carryOut(new Step(effects.view(), null, null).after(effects, scratch))) {
        return this;
      }
    }
    replyTo.tell(new Done(window.close()));
    return this;
  }

  /**
   * Takes the node's own effects. True if that ends the step, and false if another actor has it.
   */
  private boolean carryOut(Step given) {
    Node node = window.node();
    Step step = given;
    while (true) {
      takeWaiting(step.forNode(), node);
      step = new Step(step.view(), step.pending(), null);
      if (step.pending() == null) {
        node.end(effects);
        return true;
      }
      int ni = Address.ni(step.address());
      if (Address.level(step.address()) != Address.Level.NODE) {
        interfaces.computeIfAbsent(ni, this::spawnInterface).tell(InterfaceActor.commandFor(step));
        return false;
      }
      NodeEvent event = (NodeEvent) step.event();
      node.take(ni, event, effects);
      step =
          (event instanceof NodeEvent.Halt ? new Step(step.view(), null, null) : step.rest())
              .after(effects, scratch);
    }
  }

  private void takeWaiting(Step.@Nullable Effect latest, Node node) {
    for (Step.Effect effect = latest; effect != null; effect = effect.next()) {
      scratch.add(effect);
    }
    for (int i = scratch.size() - 1; i >= 0; i--) {
      node.take(Address.ni(scratch.get(i).address()), (NodeEvent) scratch.get(i).event(), effects);
    }
    scratch.clear();
  }

  private ActorRef<InterfaceActor.Command> spawnInterface(int ni) {
    ActorRef<InterfaceActor.Command> actor =
        getContext()
            .spawn(
                InterfaceActor.create(window.interfacePlan(ni), getContext().getSelf()),
                "interface-" + ni);
    getContext().watchWith(actor, new Broken("the actor of interface " + ni + " stopped"));
    return actor;
  }
}
