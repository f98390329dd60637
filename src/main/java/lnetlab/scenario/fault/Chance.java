package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.core.state.Hasher;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.kernel.PreemptPoint;
import lnetlab.net.Sampling;
import lnetlab.net.Stage;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/** Which of the things that a fault selects it strikes. They are counted on each link or node. */
public record Chance(
    @Key(as = Scalar.PROBABILITY) @Nullable Double probability,
    @Key(least = 1, help = "Only this one.") @Nullable Integer nth,
    @Key(least = 1, most = 1_000_000, help = "Only the first so many.") @Nullable Integer count) {
  public static final Chance ALL = new Chance(null, null, null);
  static final Chance ONCE = new Chance(null, null, 1);

  public static Chance only(int nth) {
    return new Chance(null, nth, null);
  }

  Chance withFirstAsNth() {
    return nth == null ? this : new Chance(probability, 1, count);
  }

  /**
   * That of a fault with these odds. It is selective if it takes only some operations or packets.
   */
  Persistence persistence(boolean selective) {
    if (nth != null || Objects.equals(count, 1)) {
      return Persistence.PASSING;
    }
    return selective || count != null || (probability != null && probability < 1)
        ? Persistence.INTERMITTENT
        : Persistence.STEADY;
  }

  /** The same for one that only holds things. No timeout is shorter than a second. */
  Persistence persistence(boolean selective, @Nullable Long hold) {
    return hold == null || hold < Time.SECOND ? Persistence.PASSING : persistence(selective);
  }

  Chance withoutNth() {
    return new Chance(probability, null, count);
  }

  /**
   * The draws depend on what the fault says, and not on its place, so that others can come and go.
   */
  Sampling sampling(
      Fault fault,
      PacketFilter packets,
      List<String> node,
      @Nullable Stage stage,
      @Nullable PreemptPoint point) {
    double share = requireNonNullElse(probability, 1.0);
    Hasher salt =
        new Hasher().add(When.fixed(fault.timing().at(), 0)).add(Double.doubleToLongBits(share));
    Stream.of(
            fault.kind(),
            fault.op(),
            packets.from(),
            packets.to(),
            node,
            packets.packet(),
            stage,
            point)
        .forEach(part -> salt.addText(Names.of(Summary.wordsOf(part))));
    return new Sampling(
        share, requireNonNullElse(nth, 0), requireNonNullElse(count, 0), salt.value());
  }
}
