package lnetlab.output;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.whatif.EvictionRemedies;
import org.jspecify.annotations.Nullable;

/** What became of the clients' imports, and why any were evicted, in words. */
public final class ClientStates {
  private static final int MOST_STATES = 6;
  private static final int MOST_EVICTIONS = 8;

  /** A time in one state. Its end is null if the run ended in it. */
  public record Stretch(String state, BigDecimal from, @Nullable BigDecimal until) {
    public boolean isTrouble() {
      return !state.equals("FULL") && !state.equals("IDLE");
    }
  }

  private ClientStates() {}

  /** A connect is told as part of the state that it ends, and the steps of a replay as one. */
  public static List<Stretch> stretchesOf(Result.ImportHistory own) {
    List<Stretch> all = new ArrayList<>();
    for (Result.ImportChange change : own.history()) {
      String state = change.state().startsWith("REPLAY") ? "REPLAY" : change.state();
      Stretch last = all.isEmpty() ? null : all.get(all.size() - 1);
      if (state.equals("RECOVER")
          || (last != null && (state.equals("CONNECTING") || state.equals(last.state)))) {
        continue;
      }
      if (last != null) {
        all.set(all.size() - 1, new Stretch(last.state, last.from, change.at()));
      }
      all.add(new Stretch(state, change.at(), null));
    }
    return all;
  }

  /** Those that were ever disconnected. */
  public static List<Result.ImportHistory> troubled(Result result) {
    return result.imports().stream()
        .filter(own -> own.history().stream().anyMatch(change -> change.state().equals("DISCONN")))
        .toList();
  }

  /** The headings, and a row for each of those. */
  public static List<List<String>> rows(Result result) {
    return Stream.concat(
            Stream.of(List.of("client", "server", "states")),
            troubled(result).stream()
                .map(own -> List.of(own.client(), own.server(), words(stretchesOf(own)))))
        .toList();
  }

  private static String words(List<Stretch> stretches) {
    List<Stretch> told = stretches.stream().dropWhile(each -> !each.isTrouble()).toList();
    return told.stream()
            .limit(MOST_STATES)
            .map(each -> each.state + " at " + time(each.from))
            .collect(Collectors.joining(", "))
        + (told.size() > MOST_STATES ? ", and " + (told.size() - MOST_STATES) + " more" : "");
  }

  /** A few sentences for each of the first evictions. */
  public static List<String> evictions(ExplainedRun run) {
    Result result = run.result();
    long more = result.count(Counter.EVICTIONS) - MOST_EVICTIONS;
    return Stream.concat(
            result.evictions().stream()
                .limit(MOST_EVICTIONS)
                .map(each -> why(each) + cost(each) + remedy(each, run)),
            Stream.of("There were " + Names.count(more, "more eviction") + ".")
                .filter(unused -> more > 0))
        .toList();
  }

  private static String why(Result.Eviction eviction) {
    String timer =
        switch (eviction.cause()) {
          case "ping" -> "Nothing had been heard from it since %s, and the ping timer allows %s s.";
          case "lock-callback" ->
              "It had been asked for a lock back at %s, and the lock's timer allows %s s.";
          default -> "The target's recovery had begun at %s, and went on without it after %s s.";
        };
    return "%s was evicted from the target of %s at %s. %s"
        .formatted(
            eviction.client(),
            eviction.server(),
            time(eviction.at()),
            timer.formatted(time(eviction.since()), Integer.toString(eviction.seconds())));
  }

  private static String cost(Result.Eviction eviction) {
    return eviction.discardedBytes() == 0
        ? ""
        : " The client discarded "
            + Units.formatSize(eviction.discardedBytes())
            + " of writes that had succeeded.";
  }

  private static String remedy(Result.Eviction eviction, ExplainedRun run) {
    if (eviction.preventedBy() != null) {
      return " A replay with --set " + eviction.preventedBy() + " does not evict it.";
    } else if (EvictionRemedies.isOfDeadClient(eviction, run.outcome().result())) {
      return " That client had lost its power.";
    }
    return run.evictions() == null ? "" : " No setting that was tried prevents it.";
  }

  private static String time(BigDecimal seconds) {
    return Units.formatTime(seconds.round(new MathContext(5)));
  }
}
