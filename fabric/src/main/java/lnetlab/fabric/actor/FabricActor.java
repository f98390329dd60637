package lnetlab.fabric.actor;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.util.List;
import lnetlab.fabric.wire.JvmControl;
import lnetlab.fabric.wire.JvmMessage;
import lnetlab.fabric.wire.Member;
import lnetlab.fabric.wire.Window;
import org.jspecify.annotations.Nullable;

/** The top actor of a fabric member's JVM. It holds the {@link Member}. */
public final class FabricActor extends AbstractBehavior<FabricActor.Command> {
  /** The messages of this actor. */
  public sealed interface Command {}

  /** This JVM is about to end unasked, so the conductor need not wait to notice its silence. */
  public record Leave(String reason) implements Command {}

  private record FromTransport(TransportEvent event) implements Command {}

  private record FromMembership(MembershipActor.Event event) implements Command {}

  private final ActorRef<TransportActor.Command> transport;
  private final ActorRef<ConductorLinkActor.Command> link;
  private final ActorRef<MembershipActor.Command> membership;
  private String conductor = "";
  private List<String> members = List.of();
  private @Nullable Member member;
  private boolean failed;

  /** With {@code joinsItself}, something else makes the members meet, such as Akka Management. */
  public static Behavior<Command> create(RoleSettings settings, boolean joinsItself) {
    return Behaviors.setup(context -> new FabricActor(context, settings, joinsItself));
  }

  private FabricActor(ActorContext<Command> context, RoleSettings settings, boolean joinsItself) {
    super(context);
    transport =
        TransportActor.spawn(
            context,
            settings.patience(),
            context.messageAdapter(TransportEvent.class, FromTransport::new));
    link = ConductorLinkActor.spawn(context, settings, transport);
    membership =
        context.spawn(
            MembershipActor.create(
                joinsItself,
                context.messageAdapter(MembershipActor.Event.class, FromMembership::new)),
            "membership");
    context.watch(membership);
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(FromTransport.class, from -> onTransport(from.event()))
        .onMessage(FromMembership.class, from -> onMembership(from.event()))
        .onMessage(Leave.class, this::onLeave)
        .build();
  }

  private Behavior<Command> onTransport(TransportEvent event) {
    if (event instanceof TransportEvent.Received received) {
      try {
        onReceived(received.from(), received.message());
      } catch (RuntimeException fault) {
        getContext().getLog().error("Cannot go on", fault);
        fail(fault.toString());
      }
    } else if (event instanceof TransportEvent.Silent silent) {
      onSilent(silent.address());
    }
    return this;
  }

  private void onReceived(String from, JvmMessage message) {
    if (message instanceof JvmControl.Welcome) {
      conductor = from;
      link.tell(new ConductorLinkActor.Welcomed(from));
    } else if (message instanceof JvmControl.Halt halt) {
      link.tell(new ConductorLinkActor.Halted(halt.powerOff()));
    } else if (message instanceof JvmControl.FabricSetup setup) {
      members = setup.members();
      member = new Member(setup, from, new ThroughTransport(transport));
      membership.tell(new MembershipActor.Expect(members));
    } else if (!failed) {
      requireNonNull(member).take(from, (Window) message);
    }
  }

  private void onSilent(String address) {
    if (address.equals(conductor)) {
      link.tell(new ConductorLinkActor.Silent(address));
    } else if (members.contains(address)) {
      membership.tell(new MembershipActor.Silent(address));
    } else {
      transport.tell(new TransportActor.Send(conductor, new JvmControl.Unreachable(address)));
    }
  }

  private Behavior<Command> onMembership(MembershipActor.Event event) {
    JvmMessage news =
        event instanceof MembershipActor.Lost lost
            ? new JvmControl.Unreachable(lost.member())
            : new JvmControl.FabricReady();
    transport.tell(new TransportActor.Send(conductor, news));
    return this;
  }

  private Behavior<Command> onLeave(Leave leave) {
    fail(leave.reason());
    return this;
  }

  private void fail(String reason) {
    failed = true;
    link.tell(new ConductorLinkActor.Fail(reason));
  }

  private record ThroughTransport(ActorRef<TransportActor.Command> transport)
      implements Member.Sender {
    @Override
    public void send(String address, JvmMessage message) {
      transport.tell(new TransportActor.Send(address, message));
    }

    @Override
    public void disconnect(String address) {
      transport.tell(new TransportActor.Disconnect(address));
    }
  }
}
