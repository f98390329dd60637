package lnetlab.output;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.story.Story;
import lnetlab.io.Names;
import lnetlab.io.Table;
import lnetlab.io.Units;
import lnetlab.release.Build;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.whatif.Remedies;

/** A run in a screenful: the verdict, a summary, the story, and what would have helped. */
public final class RunSummary {
  private static final int MOST_ROWS = 8;

  private RunSummary() {}

  public static String of(ExplainedRun run, Story story) {
    return summary(run.outcome()) + storyPart(story, run.outcome().scenario()) + remedyPart(run);
  }

  public static String storyPart(Story story, Scenario scenario) {
    return story.lines().isEmpty() ? "" : "\n" + story(story, scenario);
  }

  public static String remedyPart(ExplainedRun run) {
    return Stream.concat(
            ClientStates.evictions(run).stream(),
            Stream.ofNullable(run.remedies()).map(Remedies::describeWithRelease))
        .map(text -> "\n" + text + "\n")
        .collect(Collectors.joining());
  }

  /** All that is known as soon as the run has ended. */
  public static String summary(Outcome outcome) {
    Result result = outcome.result();
    List<String> parts = new ArrayList<>(List.of(headline(outcome) + "\n", violations(result)));
    parts.add(result.isSafe() ? operations(outcome) : "");
    parts.add(section(Explanation.failures(result), result.failures().size(), "group"));
    parts.add(section(Explanation.stalls(result), outcome.setbacks().stallCount(), "stall"));
    List<List<String>> imports = ClientStates.rows(result);
    parts.add(
        imports.size() == 1
            ? ""
            : new Table().rows(imports.stream().limit(1 + MOST_ROWS).toList())
                + more(imports.size() - 1, "import"));
    parts.add(drawn(outcome));
    parts.add(commands(outcome));
    parts.add(
        result.warnings().stream()
                .limit(MOST_ROWS)
                .map(warning -> "Warning: " + warning + "\n")
                .collect(Collectors.joining())
            + more(result.warnings().size(), "warning"));
    parts.add(totals(outcome));
    return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining("\n"));
  }

  public static String headline(Outcome outcome) {
    return subject(outcome.scenario()) + ": " + Headline.of(outcome.result());
  }

  /** A scenario's name and its drivers. */
  public static String subject(Scenario scenario) {
    return scenario.name() + " on " + builds(scenario);
  }

  public static String builds(Scenario scenario) {
    return scenario.builds().stream()
        .map(Build::toString)
        .distinct()
        .collect(Collectors.joining(" and "));
  }

  public static String story(Story story, Scenario scenario) {
    return new Table().alignRight(0).rows(story.rows(scenario)).toString();
  }

  private static String operations(Outcome outcome) {
    Result result = outcome.result();
    Table table = new Table();
    result.operations().stream()
        .limit(MOST_ROWS)
        .forEach(
            op ->
                table.row(
                    op.id(),
                    op.status() == null
                        ? whyNoStatus(op)
                        : op.status() == 0
                            ? "succeeded"
                            : "failed with " + Errno.describe(op.status()),
                    "data " + Names.of(op.data()),
                    op.seconds() == null ? "" : Units.formatTime(op.seconds())));
    return table + more(result.operations().size(), "operation");
  }

  private static String section(List<List<String>> rows, long count, String noun) {
    Table table = new Table().alignRight(0).rows(rows.stream().limit(1 + MOST_ROWS).toList());
    return count == 0 ? "" : table + more(count, noun);
  }

  private static String drawn(Outcome outcome) {
    if (outcome.scenario().chaos() == null) {
      return "";
    }
    List<List<String>> rows =
        Explanation.faults(outcome, FaultInfo::drawn).stream()
            .skip(1)
            .map(row -> List.of(row.get(0), row.get(1), row.get(3)))
            .toList();
    Table table = new Table().alignRight(0).rows(rows.stream().limit(MOST_ROWS).toList());
    return "Chaos drew "
        + Names.count(rows.size(), "fault")
        + " from seed "
        + outcome.result().seed()
        + (rows.isEmpty() ? ".\n" : ":\n" + table + more(rows.size(), "fault"));
  }

  /** Where there are too many to show, those that did not succeed come first. */
  private static String commands(Outcome outcome) {
    List<Result.CommandRun> runs = outcome.result().commands();
    Table table = new Table().alignRight(0);
    IntStream.range(0, runs.size())
        .boxed()
        .sorted(Comparator.comparing(number -> Objects.equals(runs.get(number).exit(), 0)))
        .limit(MOST_ROWS)
        .sorted()
        .forEach(
            number -> {
              Result.CommandRun run = runs.get(number);
              table.row(
                  run.at() == null ? "" : seconds(run.at()),
                  run.node(),
                  Names.printable(outcome.scenario().commands().get(number).plan().line()),
                  ending(run));
            });
    return table + more(runs.size(), "command");
  }

  private static String ending(Result.CommandRun run) {
    BigDecimal took = run.seconds();
    return took == null
        ? "did not finish"
        : "exit " + run.exit() + (took.signum() == 0 ? "" : " after " + seconds(took));
  }

  private static String seconds(BigDecimal seconds) {
    return seconds.round(new MathContext(6)).stripTrailingZeros().toPlainString() + " s";
  }

  public static String whyNoStatus(Result.Operation op) {
    return op.seconds() == null ? "never started" : "never ended";
  }

  private static String violations(Result result) {
    Table table = new Table();
    result.violations().stream()
        .limit(MOST_ROWS)
        .forEach(violation -> table.row(Names.of(violation.kind()), violation.message()));
    return table + more(result.count(Counter.VIOLATIONS), "violation");
  }

  private static String more(long count, String noun) {
    return count > MOST_ROWS
        ? "  and " + Names.count(count - MOST_ROWS, "more " + noun) + "\n"
        : "";
  }

  private static String totals(Outcome outcome) {
    Result result = outcome.result();
    Result.Totals totals = result.totals();
    String engine =
        result.processes().isEmpty()
            ? result.engine()
            : Names.count(result.processes().size(), "JVM");
    String text =
        String.format(
            Locale.ROOT,
            "%s, in %s virtual seconds on %s. Digest %s.%n",
            Explanation.counts(totals),
            totals.virtualSeconds().round(new MathContext(6)).stripTrailingZeros().toPlainString(),
            engine,
            result.digest());
    text += traffic(result).map(sentence -> sentence + "\n").orElse("");
    if (result.count(Counter.RPC_TIMEOUTS)
            + result.count(Counter.RECONNECTS)
            + result.count(Counter.EVICTIONS)
        > 0) {
      text +=
          "RPCs: %s, %s, %s.\n"
              .formatted(
                  Names.count(result.count(Counter.RPC_TIMEOUTS), "timeout"),
                  Names.count(result.count(Counter.RECONNECTS), "reconnect"),
                  Names.count(result.count(Counter.EVICTIONS), "eviction"));
    }
    if (totals.operations() > result.operations().size() + MOST_ROWS) {
      text += Explanation.latency(result) + "\n";
    }
    return Explanation.waits(outcome).map(sentence -> sentence + "\n").orElse("") + text;
  }

  /** What routers and resends did, if anything. */
  public static Optional<String> traffic(Result result) {
    long forwarded = result.count(Counter.FORWARDED_MESSAGES);
    long resent = result.count(Counter.RESENT_MESSAGES);
    return forwarded + resent == 0
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "Messages: %,d forwarded, %,d resent, %,d delivered twice.",
                forwarded,
                resent,
                result.count(Counter.DUPLICATE_MESSAGES)));
  }
}
