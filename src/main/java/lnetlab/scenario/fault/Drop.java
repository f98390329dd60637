package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.time.NamedTimes;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/** Loses a packet, or only its acknowledgement. The sender gets an error. */
public record Drop(
    @Key(inline = true) PacketFilter packets,
    @Nullable Stage stage,
    @Key(inline = true) Chance chance,
    @Key(as = Scalar.ERRNO) @Nullable Integer errno,
    @Nullable When failAt,
    @Key(inline = true) Timing timing)
    implements Fault {
  private static final TimeKey FAIL_AT = new TimeKey("fail_at", TimeSlot.FAULT_RELEASE);

  @Override
  public FaultPlan plan(FaultPlanner planner) {
    if (stage == Stage.RECEIVE) {
      planner
          .place()
          .get("stage")
          .problem("a drop loses the packet (wire) or its acknowledgement (ack)");
    }
    return packets.plan(
        planner,
        this,
        chance,
        stage,
        new Strike.Drop(
            requireNonNullElse(errno, Errno.EHOSTUNREACH.status()),
            failAt == null ? NamedTimes.NONE : planner.release()));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired();
  }

  @Override
  public Persistence persistence() {
    return chance.persistence(packets.isSelective());
  }

  @Override
  public String summary() {
    return packets.summary(this);
  }

  @Override
  public String shape() {
    return new Summary(this).add(" ", packets.packet()).add(" ", stage).toString();
  }

  @Override
  public @Nullable String op() {
    return packets.op();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new Drop(
        packets.rewritten(rewrite),
        stage,
        chance,
        errno,
        rewrite.times().apply(FAIL_AT, failAt),
        rewrite.timing(timing));
  }

  @Override
  public List<Fault> simpler() {
    return packets.simpler(
        chance, (wider, odds) -> new Drop(wider, stage, odds, errno, failAt, timing));
  }

  static final class Kind implements Rules {
    private static final List<Stage> STAGES = List.of(Stage.WIRE, Stage.ACK);

    @Override
    public Class<Drop> type() {
      return Drop.class;
    }

    @Override
    public Edges edges() {
      return Edges.NONE;
    }

    @Override
    public boolean silences() {
      return false;
    }

    @Override
    public String assumption() {
      return "A packet or its acknowledgement can be lost, and the sender can hear of that as late as the scenario says.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return Optional.of(
          new Drop(
              aim.packets(),
              aim.dice().pick(STAGES),
              Chance.ONCE,
              aim.dice().pick(List.of(Errno.EHOSTUNREACH, Errno.ETIMEDOUT, Errno.EIO)).status(),
              null,
              aim.waiting()));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.OnPackets(
          Stream.of(Errno.ETIMEDOUT, Errno.EHOSTUNREACH)
              .map(errno -> losing(errno.status()))
              .toList());
    }

    private static Searching.PacketChoice losing(int status) {
      return new Searching.PacketChoice(
          " lost",
          EnumSet.copyOf(STAGES),
          slot -> new Strike.Drop(status, slot),
          (packets, stage, chance, released) ->
              new Drop(packets, stage, chance, status, released, Timing.ALWAYS));
    }
  }
}
