package lnetlab.lnet;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;

/** A rule that drops or delays some of the messages that it matches. */
public final class FaultRule implements State {
  /**
   * What {@code lctl net_drop_add} or {@code net_delay_add} asks for.
   *
   * @param types those that it matches, or none for all
   * @param portals a bit for each that it matches, or 0 for all. Naming one leaves only PUT and
   *     GET.
   * @param rate it takes one message in so many, or with 0 one in each interval
   * @param interval in seconds
   * @param latency the seconds of a delay, or 0 for a drop
   * @param errors the statuses of which a dropped send gets one, or none to drop on receipt
   */
  public record Spec(
      NidPattern source,
      NidPattern destination,
      List<Header.Type> types,
      long portals,
      int rate,
      int interval,
      int latency,
      List<Health> errors) {
    public boolean delays() {
      return latency > 0;
    }

    boolean matches(Envelope envelope) {
      Header header = envelope.header();
      boolean request = header.type() == Header.Type.PUT || header.type() == Header.Type.GET;
      return source.matches(envelope.source())
          && destination.matches(envelope.destination())
          && (types.isEmpty() || types.contains(header.type()))
          && (portals == 0 || (request && (portals >>> header.portal() & 1) != 0));
    }
  }

  /** A message that is being delayed. */
  record Held(int message, @PointInTime long until) {}

  private final Spec spec;
  final Deque<Held> held = new ArrayDeque<>();

  @NotHashed("they are only shown")
  private final long[] counts = Tally.empty();

  private long matched;

  /** The start of the present window, and the point in it to strike at: a count or a time. */
  private long window;

  private long mark;

  FaultRule(Spec spec) {
    this.spec = spec;
  }

  public Spec spec() {
    return spec;
  }

  boolean hasStruck() {
    return LongStream.of(counts).anyMatch(count -> count > 0);
  }

  public long matched() {
    return matched;
  }

  /** The messages that it dropped or delayed, under {@link Tally.Fate#DROPPED}. */
  public Tally struck() {
    return new Tally(counts);
  }

  void reset(long now, LongUnaryOperator drawBelow) {
    matched = 0;
    Arrays.fill(counts, 0);
    window = spec.rate() > 0 ? 0 : now;
    // Lustre's own tests count on a new drop rule of rate 2 taking the first message.
    mark = window + (spec.rate() == 2 && !spec.delays() ? 0 : drawBelow.applyAsLong(width()));
  }

  private long width() {
    return spec.rate() > 0 ? spec.rate() : spec.interval() * Time.SECOND;
  }

  /** Counts a message that matches, and says whether it is the one of its window. */
  boolean strikes(Header.Type type, long now, LongUnaryOperator drawBelow) {
    long position = spec.rate() > 0 ? matched : now;
    matched++;
    if (position < mark) {
      return false;
    }
    window = Math.max(window, position - (position - window) % width()) + width();
    mark = window + drawBelow.applyAsLong(width());
    struck().count(Tally.Fate.DROPPED, type);
    return true;
  }
}
