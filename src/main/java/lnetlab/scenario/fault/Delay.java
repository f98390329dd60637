package lnetlab.scenario.fault;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import lnetlab.core.time.Hold;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Holds a packet, or one of its completions. */
public record Delay(
    @Key(inline = true) PacketFilter packets,
    @Nullable Stage stage,
    @Key(inline = true) Chance chance,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long by,
    @Nullable When arriveAt,
    @Key(inline = true) Timing timing)
    implements Fault {
  private static final TimeKey ARRIVE_AT = new TimeKey("arrive_at", TimeSlot.FAULT_RELEASE);

  public static Delay until(
      PacketFilter packets, @Nullable Stage stage, Chance chance, When arrival) {
    return new Delay(packets, stage, chance, null, arrival, Timing.ALWAYS);
  }

  @Override
  public FaultPlan plan(FaultPlanner planner) {
    Place place = planner.place();
    place.exclusive("by", by, "arrive_at", arriveAt);
    if (!place.has("by", by) && !place.has("arrive_at", arriveAt)) {
      place.problem("say how long: add 'by' or 'arrive_at'");
    }
    return packets.plan(
        planner,
        this,
        chance,
        stage,
        new Strike.Delay(by == null ? Hold.until(planner.release()) : Hold.lasting(by)));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired() && evidence.heldLongEnough();
  }

  @Override
  public Persistence persistence() {
    return chance.persistence(packets.isSelective(), by);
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
    return new Delay(
        packets.rewritten(rewrite),
        stage,
        chance,
        by,
        rewrite.times().apply(ARRIVE_AT, arriveAt),
        rewrite.timing(timing));
  }

  @Override
  public List<Fault> simpler() {
    return packets.simpler(
        chance, (wider, odds) -> new Delay(wider, stage, odds, by, arriveAt, timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<Delay> type() {
      return Delay.class;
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
      return "A packet or a completion can be as late as the scenario says, and still arrive.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return Optional.of(
          new Delay(
              aim.packets(),
              aim.dice().pick(List.of(Stage.WIRE, Stage.WIRE, Stage.ACK, Stage.RECEIVE)),
              Chance.ONCE,
              aim.lasting(),
              null,
              aim.waiting()));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.OnPackets(
          List.of(
              new Searching.PacketChoice(
                  "",
                  EnumSet.allOf(Stage.class),
                  slot -> new Strike.Delay(Hold.until(slot)),
                  Delay::until)));
    }
  }
}
