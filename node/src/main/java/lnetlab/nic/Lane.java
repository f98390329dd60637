package lnetlab.nic;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/** One ordered stream each way within a connection. */
final class Lane implements State {
  /** The packets that are out of their order, by sequence. Only a fault or jitter brings any. */
  static final class Disorder implements State {
    /** Those that were lost, and those that have been posted behind them. */
    final TreeMap<Integer, Packet> stalled = new TreeMap<>();

    /** Those that have overtaken one that is still to come. */
    final TreeMap<Integer, Packet> early = new TreeMap<>();

    /**
     * Those that have been acknowledged ahead of an earlier one. The driver hears of them in order.
     */
    final TreeMap<Integer, Packet> acknowledged = new TreeMap<>();

    boolean retrying;
    @PointInTime long stalledSince = Time.NEVER;
  }

  /** In the order in which they were sent, and so mostly of their acknowledgements. */
  final List<Packet> flying = new ArrayList<>(2);

  int nextOut;
  int nextAcknowledged;
  int nextIn;
  private @Nullable Disorder disorder;

  Disorder disorder() {
    disorder = disorder == null ? new Disorder() : disorder;
    return disorder;
  }

  /** Forgets a disorder that is over, so that equal states look alike to a search. */
  void tidy() {
    if (disorder != null
        && !disorder.retrying
        && disorder.stalledSince == Time.NEVER
        && disorder.stalled.isEmpty()
        && disorder.early.isEmpty()
        && disorder.acknowledged.isEmpty()) {
      disorder = null;
    }
  }

  boolean isInOrder() {
    return disorder == null;
  }

  @Nullable Packet takeFlying(int sequence) {
    for (int i = 0; i < flying.size(); i++) {
      if (requireNonNull(flying.get(i).segment()).sequence() == sequence) {
        return flying.remove(i);
      }
    }
    return null;
  }

  /** Those that are not yet acknowledged, and those that have come early. */
  Stream<Packet> packets() {
    return disorder == null
        ? flying.stream()
        : Stream.of(flying, disorder.stalled.values(), disorder.early.values())
            .flatMap(Collection::stream);
  }
}
