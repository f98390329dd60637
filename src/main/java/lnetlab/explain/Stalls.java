package lnetlab.explain;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.Long2LongLinkedOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** Measures the spans in which an initiator has work, and none of it succeeds. */
public final class Stalls {
  /** A shorter stall is only an operation's latency, unless something failed in it. */
  private static final long NOTABLE = Time.SECOND;

  private static final int MOST_KEPT = 100;

  /** One stall, or several with no success between them. */
  static final class Spell {
    final int node;

    /** When the longest of them began. */
    long from = -1;

    long longest = -1;

    /** An operation that suffered in that one, if one is known. */
    OpId op = OpId.NONE;

    Blame.@Nullable Cause cause;
    long failed;
    long over;
    boolean recovered;
    @Nullable Episode episode;

    private Spell(int node) {
      this.node = node;
    }
  }

  private static final class Initiator {
    int open;
    long since;

    /** When its last failure was. Work that starts in that very instant continues the stall. */
    long failedAt = -1;

    /** When each operation under way started, the oldest first. It is kept only under faults. */
    final Long2LongLinkedOpenHashMap waiting = new Long2LongLinkedOpenHashMap(2);

    /** The operation that waited through the last spell. */
    OpId told = OpId.NONE;

    long toldLength;

    @Nullable Spell spell;
  }

  static final Comparator<Spell> SHORTER =
      Comparator.<Spell>comparingLong(spell -> spell.longest)
          .thenComparingLong(spell -> -spell.from)
          .thenComparingInt(spell -> -spell.node);

  private final Blame blame;
  private final @Nullable Initiator[] initiators;
  private final PriorityQueue<Spell> kept = new PriorityQueue<>(SHORTER);
  private long longest;
  private long count;

  Stalls(int nodes, Blame blame) {
    this.blame = blame;
    initiators = new Initiator[nodes];
  }

  public void onStart(long time, int node, OpId op) {
    Initiator own = initiators[node];
    if (own == null) {
      own = new Initiator();
      initiators[node] = own;
    }
    if (own.open++ == 0 && own.failedAt != time) {
      own.since = time;
    }
    if (blame.hasFaults()) {
      own.waiting.put(op.bits(), time);
    }
  }

  void onSuccess(long time, int node, OpId op) {
    Initiator own = requireNonNull(initiators[node]);
    measure(time, node, own, op);
    if (own.spell != null) {
      close(own, time, true);
    }
    own.since = time;
    own.failedAt = -1;
    release(own, op);
  }

  void onFailure(long time, int node, OpId op) {
    Initiator own = requireNonNull(initiators[node]);
    own.spell = own.spell == null ? new Spell(node) : own.spell;
    own.spell.failed++;
    own.failedAt = time;
    measure(time, node, own, op);
    release(own, op);
  }

  private static void release(Initiator own, OpId op) {
    own.open--;
    if (!own.waiting.isEmpty()) {
      own.waiting.remove(op.bits());
    }
  }

  /** The node's work is gone, with its power or with the run. */
  public void onStop(long time, int node) {
    Initiator own = initiators[node];
    if (own != null && own.open > 0) {
      measure(time, node, own, OpId.NONE);
      own.open = 0;
      own.failedAt = -1;
      own.waiting.clear();
    }
  }

  private void measure(long time, int node, Initiator own, OpId ending) {
    long length = time - own.since;
    longest = Math.max(longest, length);
    Spell spell = own.spell == null && length >= NOTABLE ? new Spell(node) : own.spell;
    own.spell = spell;
    // The ordinary latency of the success that ends a spell is no part of it.
    boolean counts = length >= NOTABLE || own.failedAt >= own.since;
    if (spell != null && counts && length > spell.longest) {
      spell.longest = length;
      if (spell.from != own.since || spell.cause == null) {
        spell.from = own.since;
        spell.op = own.waiting.isEmpty() ? ending : OpId.fromBits(own.waiting.firstLongKey());
        long started = own.waiting.getOrDefault(spell.op.bits(), own.since);
        spell.cause = spell.op.isNone() ? null : blame.of(spell.op, started, time);
      }
    }
  }

  private void close(Initiator own, long time, boolean recovered) {
    Spell spell = requireNonNull(own.spell);
    own.spell = null;
    // While one operation is stuck, each gap between the others is a stall. The first tells it all.
    if (spell.failed == 0
        && spell.op.equals(own.told)
        && spell.longest < own.toldLength + NOTABLE) {
      return;
    }
    own.told = spell.op;
    own.toldLength = spell.longest;
    spell.over = time;
    spell.recovered = recovered;
    spell.episode = spell.cause == null ? null : blame.latest(spell.cause.episode());
    count++;
    kept.add(spell);
    if (kept.size() > MOST_KEPT) {
      kept.remove();
    }
  }

  public void finish(long time) {
    for (int node = 0; node < initiators.length; node++) {
      onStop(time, node);
      Initiator own = initiators[node];
      if (own != null && own.spell != null) {
        close(own, time, false);
      }
    }
  }

  long longest() {
    return longest;
  }

  long count() {
    return count;
  }

  /** The longest spells, in order of time. */
  List<Spell> spells() {
    return kept.stream()
        .sorted(
            Comparator.<Spell>comparingLong(each -> each.from).thenComparingInt(each -> each.node))
        .toList();
  }

  static Result.Stall describe(Spell spell, boolean deadlock, Scenario scenario) {
    Episode episode = spell.episode;
    boolean over = episode != null && episode.until() <= spell.over;
    return new Result.Stall(
        scenario.nodes().name(spell.node),
        Time.seconds(spell.from),
        Time.seconds(spell.longest),
        spell.failed,
        episode == null ? null : episode.fault(),
        deadlock,
        spell.recovered ? Time.seconds(spell.over) : null,
        episode == null || !spell.recovered
            ? null
            : Time.seconds(spell.over - (over ? episode.until() : episode.from())),
        over);
  }
}
