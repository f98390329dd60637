package lnetlab.fabric.actor;

import akka.actor.ActorPaths;
import akka.actor.Address;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import akka.actor.typed.receptionist.Receptionist;
import akka.actor.typed.receptionist.ServiceKey;
import akka.cluster.ClusterEvent;
import akka.cluster.typed.Cluster;
import akka.cluster.typed.Join;
import akka.cluster.typed.Subscribe;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Follows the fabric's Akka Cluster. The Receptionist lists the members that are within reach, and
 * the split brain resolver downs the cluster when one has stayed out of reach for the patience.
 */
final class MembershipActor extends AbstractBehavior<MembershipActor.Command> {
  private static final ServiceKey<Command> MEMBERS =
      ServiceKey.create(Command.class, "fabric-member");

  sealed interface Command {}

  /** These JVMs make up the fabric. */
  record Expect(List<String> members) implements Command {
    Expect {
      members = List.copyOf(members);
    }
  }

  /** Messages to this member have gone unconfirmed for the patience. */
  record Silent(String member) implements Command {}

  private record Listed(Receptionist.Listing listing) implements Command {}

  private record Changed(ClusterEvent.MemberEvent event) implements Command {}

  /** What this actor tells its owner. */
  sealed interface Event {}

  record AllPresent() implements Event {}

  record Lost(String member) implements Event {}

  private final Cluster cluster;
  private final boolean joinsItself;
  private final ActorRef<Event> owner;
  private List<String> expected = List.of();
  private Set<Address> reachable = Set.of();
  private boolean formed;

  static Behavior<Command> create(boolean joinsItself, ActorRef<Event> owner) {
    return Behaviors.setup(context -> new MembershipActor(context, joinsItself, owner));
  }

  private MembershipActor(
      ActorContext<Command> context, boolean joinsItself, ActorRef<Event> owner) {
    super(context);
    this.joinsItself = joinsItself;
    this.owner = owner;
    cluster = Cluster.get(context.getSystem());
    cluster
        .subscriptions()
        .tell(
            Subscribe.create(
                context.messageAdapter(ClusterEvent.MemberEvent.class, Changed::new),
                ClusterEvent.MemberEvent.class));
    ActorRef<Receptionist.Command> receptionist = context.getSystem().receptionist();
    receptionist.tell(Receptionist.register(MEMBERS, context.getSelf()));
    receptionist.tell(
        Receptionist.subscribe(
            MEMBERS, context.messageAdapter(Receptionist.Listing.class, Listed::new)));
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Expect.class, this::onExpect)
        .onMessage(Listed.class, this::onListed)
        .onMessage(Changed.class, this::onChanged)
        .onMessage(Silent.class, this::onSilent)
        .build();
  }

  /** The first member refuses a join until it has joined itself, so the cluster retries. */
  private Behavior<Command> onExpect(Expect expect) {
    expected = expect.members();
    if (!joinsItself) {
      cluster.manager().tell(Join.create(systemOf(expected.get(0))));
    }
    return reportIfFormed();
  }

  private Behavior<Command> onListed(Listed listed) {
    reachable =
        listed.listing().getServiceInstances(MEMBERS).stream()
            .map(member -> member.path().address())
            .map(system -> system.hasLocalScope() ? cluster.selfMember().address() : system)
            .collect(Collectors.toUnmodifiableSet());
    return reportIfFormed();
  }

  /** All members are downed together, so the blame goes to one that is out of reach. */
  private Behavior<Command> onChanged(Changed changed) {
    ClusterEvent.MemberEvent event = changed.event();
    if (event instanceof ClusterEvent.MemberDowned || event instanceof ClusterEvent.MemberRemoved) {
      expected.stream()
          .filter(member -> systemOf(member).equals(event.member().address()))
          .findFirst()
          .map(gone -> expected.stream().filter(this::isMissing).findFirst().orElse(gone))
          .ifPresent(member -> owner.tell(new Lost(member)));
    }
    return this;
  }

  /** The cluster will never down a member whose heartbeats come while its messages do not. */
  private Behavior<Command> onSilent(Silent silent) {
    if (!isMissing(silent.member())) {
      owner.tell(new Lost(silent.member()));
    }
    return this;
  }

  private Behavior<Command> reportIfFormed() {
    if (!formed && !expected.isEmpty() && expected.stream().noneMatch(this::isMissing)) {
      formed = true;
      owner.tell(new AllPresent());
    }
    return this;
  }

  private boolean isMissing(String member) {
    return !reachable.contains(systemOf(member));
  }

  private static Address systemOf(String member) {
    return ActorPaths.fromString(member).address();
  }
}
