package lnetlab.engine.run;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.host.RunFact;
import lnetlab.io.Units;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.FactClass;
import lnetlab.memory.MemoryFact;
import lnetlab.net.Links;
import lnetlab.nic.NicFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import org.jspecify.annotations.Nullable;

/**
 * Stops a run on one wire that would go on for ever, and says what keeps repeating. A run counts as
 * such once it has been busy without progress for longer than any of its timers could explain. It
 * acts only at edges, and so alike on every engine.
 */
final class Watchdog implements State {
  /**
   * Fewer facts than these, and so many more for each operation, may be what is left of real work.
   */
  private static final long LEAST_FACTS = 10_000;

  private static final long FACTS_OF_AN_OPERATION = 50;
  private static final int TIMERS_OUTLASTED = 4;

  // Once it has decided, it watches the loop for this part of the time, and this many facts.
  private static final int WATCHED_PART = 20;
  private static final int MOST_WATCHED = 2_000;
  private static final int MOST_NAMED = 8;

  private long next;
  private long stop = Time.NEVER;
  private long lastProgress;
  private long factsSince;
  private long operations;

  /** What it has seen of the loop, or null while it suspects none. */
  private @Nullable List<String> loop;

  private int watched;

  /** Whether the loop is about an operation, and not just keepalives under a fault that repeats. */
  private boolean ofOperation;

  Watchdog(long settle) {
    next = settle;
  }

  long nextEdge() {
    return next;
  }

  /** When the run ends, once that is decided. */
  long stop() {
    return stop;
  }

  void observe(long time, int node, Fact fact, Scenario scenario) {
    if (FactClass.of(fact).detail()) {
      return;
    }
    factsSince++;
    if (fact instanceof OpFact.OpStarted started) {
      operations++;
      StreamPlan stream = scenario.ops().sourceOf(started.op()).plan();
      onProgress(time + (started.op().ordinal() < stream.count() ? stream.every() : 0));
    } else if (fact instanceof OpFact.OpEnded || fact instanceof MemoryFact.Stepped) {
      onProgress(time);
    } else if (loop != null && watched++ < MOST_WATCHED) {
      watch(loop, wordsOf(node, fact, scenario));
      ofOperation |=
          (fact instanceof NicFact.PacketPosted posted && !posted.op().isNone())
              || fact instanceof DriverFact.Retried;
    }
  }

  private void onProgress(long time) {
    lastProgress = Math.max(lastProgress, time);
    factsSince = 0;
    loop = null;
  }

  private void watch(List<String> seen, @Nullable String words) {
    if (words != null && seen.size() < MOST_NAMED && !seen.contains(words)) {
      seen.add(words);
    }
  }

  private static @Nullable String wordsOf(int node, Fact fact, Scenario scenario) {
    NodeTable nodes = scenario.nodes();
    if (fact instanceof NicFact.PacketPosted posted) {
      return "%s sends a %s to %s"
          .formatted(nodes.name(node), posted.packet(), nodes.name(posted.to()));
    } else if (fact instanceof DriverFact.Retried taken) {
      return "%s retries %s in %s".formatted(nodes.name(node), taken.event(), taken.state());
    }
    return fact instanceof FaultFired fired
        ? "the %s fires".formatted(scenario.faults().get(fired.fault()).summary())
        : null;
  }

  /** A named time has become known, so something may yet end the loop. */
  void resume() {
    next = Math.min(next, stop);
    stop = Time.NEVER;
    loop = null;
  }

  void advance(long now, long lookahead, long lastNamedTime, Scenario scenario) {
    long since = Math.max(lastProgress, lastNamedTime);
    long patience = Math.max(scenario.settle(), TIMERS_OUTLASTED * longestTimer(scenario));
    if (loop != null) {
      stop = now + lookahead;
      next = Time.NEVER;
    } else if (now < since + patience) {
      next = Math.max(now + lookahead, since + patience);
    } else if (factsSince < LEAST_FACTS + FACTS_OF_AN_OPERATION * operations) {
      next = now + Math.max(lookahead, Math.min(Units.MAX_DURATION, now - since));
    } else {
      loop = new ArrayList<>();
      watched = 0;
      ofOperation = false;
      next = now + Math.max(lookahead, (now - since) / WATCHED_PART);
    }
  }

  private static long longestTimer(Scenario scenario) {
    Links links = scenario.fabric().links();
    return Stream.of(
            scenario.faults().stream()
                .mapToLong(fault -> Math.max(fault.span().every(), fault.plan().hold().by())),
            Stream.concat(
                    Stream.of(links.usual()), links.specials().stream().map(Links.Special::link))
                .mapToLong(link -> Math.max(link.retryTimeout(), link.matchTimeout())),
            scenario
                .software()
                .mapToLong(
                    each ->
                        Math.max(
                            each.responseTimeout(),
                            each.tunables().timeoutSeconds() * Time.SECOND)),
            LongStream.of(links.longestPassage()))
        .flatMapToLong(each -> each)
        .max()
        .orElseThrow();
  }

  /**
   * The fact that ends a run which it stopped, unless nothing but a repeating fault kept that
   * going.
   */
  RunFact.@Nullable Looping finding() {
    return stop == Time.NEVER || loop == null || !ofOperation
        ? null
        : new RunFact.Looping(String.join(", ", loop));
  }
}
