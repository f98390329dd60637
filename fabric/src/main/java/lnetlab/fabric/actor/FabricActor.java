package lnetlab.fabric.actor;

import static java.util.Objects.requireNonNull;

import akka.actor.Address;
import akka.actor.AddressFromURIString;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.TimerScheduler;
import akka.cluster.ClusterEvent;
import akka.cluster.MemberStatus;
import akka.cluster.typed.Cluster;
import akka.cluster.typed.Join;
import akka.cluster.typed.Subscribe;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lnetlab.wire.Control;
import lnetlab.wire.Member;
import lnetlab.wire.Window;
import lnetlab.wire.JvmMessage;
import org.jspecify.annotations.Nullable;

/** A member of the fabric's Akka Cluster, as a shell around a {@link Member}. */
public final class FabricActor extends AttachedActor {
  private record ClusterChanged(ClusterEvent.ClusterDomainEvent event) implements Signal {}

  private final Cluster cluster;
  private final boolean joinsItself;
  private final Set<Address> up = new HashSet<>();
  private List<Address> expected = List.of();
  private String conductor = "";
  private @Nullable Member member;

  /** With {@code joinsItself}, something else makes the members meet, such as Akka Management. */
  public static Behavior<Signal> create(RoleSettings role, boolean joinsItself) {
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(
                timers -> new FabricActor(context, timers, role, joinsItself)));
  }

  private FabricActor(
      ActorContext<Signal> context,
      TimerScheduler<Signal> timers,
      RoleSettings role,
      boolean joinsItself) {
    super(context, timers, role);
    this.joinsItself = joinsItself;
    cluster = Cluster.get(context.getSystem());
    cluster
        .subscriptions()
        .tell(
            Subscribe.create(
                context.messageAdapter(ClusterEvent.ClusterDomainEvent.class, ClusterChanged::new),
                ClusterEvent.ClusterDomainEvent.class));
  }

  @Override
  protected void onMessage(String from, JvmMessage message) {
    if (message instanceof Control.FabricSetup setup) {
      onSetup(from, setup);
    } else if (message instanceof Window.Grant grant) {
      requireNonNull(member).onGrant(grant);
    } else if (message instanceof Window.Worked worked) {
      requireNonNull(member).onWorked(from, worked);
    } else if (message instanceof Window.Handover handover) {
      requireNonNull(member).onHandover(handover);
    } else {
      requireNonNull(member).onLost((Window.Lost) message);
    }
  }

  private void onSetup(String from, Control.FabricSetup setup) {
    conductor = from;
    member = new Member(setup, from, this::send);
    expected =
        setup.members().stream().map(Post::systemOf).map(AddressFromURIString::parse).toList();
    joinFirstMember();
    reportIfAllUp();
  }

  /** The first member refuses a join until it has joined itself, so the cluster retries. */
  private void joinFirstMember() {
    if (!joinsItself && cluster.selfMember().status() == MemberStatus.removed()) {
      cluster.manager().tell(Join.create(expected.get(0)));
    }
  }

  @Override
  protected void onNote(Signal note) {
    ClusterEvent.ClusterDomainEvent event = ((ClusterChanged) note).event();
    if (event instanceof ClusterEvent.MemberUp joined) {
      up.add(joined.member().address());
      reportIfAllUp();
    } else if (event instanceof ClusterEvent.MemberRemoved removed
        && expected.contains(removed.member().address())) {
      fail("the fabric member at " + removed.member().address() + " left the cluster");
    }
  }

  private void reportIfAllUp() {
    if (!expected.isEmpty() && up.containsAll(expected)) {
      send(conductor, new Control.FabricReady());
    }
  }
}
