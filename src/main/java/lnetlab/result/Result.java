package lnetlab.result;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one run. It has the shape of {@code result.json}, and times are in seconds.
 *
 * @param impact null only in a stored result with no failure and no {@code latency}
 * @param digest covers the whole history; it is comparable within one version of lnetlab
 * @param violations the first thousand; the {@code violations} counter has them all
 * @param operations the single operations; repeated ones count in the totals
 * @param preventedBy each smallest set of fixes that makes the run safe, where they were tried
 * @param latency null only in a result that was stored before it existed
 * @param longestStall the longest span in which an initiator had work and none of it succeeded
 * @param errors how many operations failed with each status, such as {@code -110}
 * @param faults those of the file, and then those that {@code chaos} drew
 * @param failures the failed operations by status and fault, the largest group first
 * @param safeWith after a memory violation, each smallest change of the memory settings that
 *     prevents it
 * @param imports all of them or, beyond a thousand, the first thousand that were disconnected
 * @param evictions the first thousand; the {@code evictions} counter has them all
 * @param stalls the hundred longest that lasted a second or had a failure, in order of time
 */
public record Result(
    int version,
    String scenario,
    String engine,
    long seed,
    Verdict verdict,
    @Nullable Impact impact,
    String digest,
    List<Finding> violations,
    List<Operation> operations,
    Totals totals,
    Map<String, Long> counters,
    List<Jvm> processes,
    List<String> warnings,
    List<List<Remedy>> preventedBy,
    List<CommandRun> commands,
    @Nullable Latency latency,
    @Nullable BigDecimal longestStall,
    Map<String, Long> errors,
    List<FaultRun> faults,
    List<Failure> failures,
    List<Stall> stalls,
    List<Map<String, String>> safeWith,
    Coverage coverage,
    List<ImportHistory> imports,
    List<Eviction> evictions) {
  /** A result that was stored before a part existed has none of it. */
  public Result {
    if (impact == null && (latency != null || totals.lost() > 0)) {
      impact = Impact.of(totals.lost(), latency == null ? BigDecimal.ZERO : latency.max());
    }
    preventedBy = Objects.requireNonNullElse(preventedBy, List.of());
    commands = Objects.requireNonNullElse(commands, List.of());
    errors = Objects.requireNonNullElse(errors, Map.of());
    faults = Objects.requireNonNullElse(faults, List.of());
    failures = Objects.requireNonNullElse(failures, List.of());
    stalls = Objects.requireNonNullElse(stalls, List.of());
    safeWith = Objects.requireNonNullElse(safeWith, List.of());
    imports = Objects.requireNonNullElse(imports, List.of());
    evictions = Objects.requireNonNullElse(evictions, List.of());
    coverage = Objects.requireNonNullElse(coverage, new Coverage(Map.of()));
  }

  /** The version of the format. */
  public static final int FORMAT = 1;

  /** A violation: {@code op} suffered it, and {@code culprit} caused it. */
  public record Finding(
      ViolationKind kind,
      BigDecimal at,
      String node,
      @Nullable String op,
      @Nullable String culprit,
      String message) {}

  /**
   * An operation's end. The status and the health are null if it never ended.
   *
   * @param seconds how long it took or, if it never ended, had waited; null if it never started
   */
  public record Operation(
      String id,
      @Nullable Integer status,
      SinkData data,
      @Nullable String health,
      @Nullable BigDecimal seconds) {}

  /**
   * A command of lnetctl or lctl on one node. If it never ended, its seconds and its exit code are
   * null.
   *
   * @param at when it started or fell due, or null if it waited for a trigger that never came
   * @param output its YAML as maps and lists, or its text if that is not YAML, or null if it
   *     printed nothing
   */
  public record CommandRun(
      String id,
      String node,
      @Nullable BigDecimal at,
      @Nullable BigDecimal seconds,
      @Nullable Integer exit,
      @Nullable Object output) {}

  /**
   * A fault, and whether it took effect.
   *
   * @param at when it first began or struck, or null if it never did
   */
  public record FaultRun(
      String kind, boolean fired, boolean drawn, String summary, @Nullable BigDecimal at) {}

  /** The evidence that ties a failure to a fault, the strongest first. */
  public enum Link {
    /** The fault struck a packet, a post or a thread of the operation. */
    STRUCK,
    /** The fault was in force on the operation's way while that was under way. */
    DURING,
    /** The fault was the last on the operation's way, and was over when that started. */
    AFTER
  }

  /**
   * The operations that failed with one status behind one fault.
   *
   * @param fault its position in {@link #faults}, or null if none came near them
   * @param deadlock whether a deadlock on router buffers was behind them, and no fault
   * @param first the first of them, which failed at {@code at}
   */
  public record Failure(
      int status,
      long count,
      @Nullable Integer fault,
      @Nullable Link link,
      boolean deadlock,
      String first,
      BigDecimal at) {}

  /**
   * One initiator's stall, or several with no success between them.
   *
   * @param at when the longest of them began, which lasted {@code seconds}
   * @param recoveredAt when an operation of that node next succeeded, or null if none did
   * @param recovery the seconds until then from the fault's end, if it was over, or else from its
   *     beginning
   */
  public record Stall(
      String node,
      BigDecimal at,
      BigDecimal seconds,
      long failed,
      @Nullable Integer fault,
      boolean deadlock,
      @Nullable BigDecimal recoveredAt,
      @Nullable BigDecimal recovery,
      boolean faultOver) {}

  /** An import's entry into a state, by Lustre's name for that. */
  public record ImportChange(BigDecimal at, String state) {
    /** Its client has lost its power. */
    public static final String CLOSED = "CLOSED";

    /** Whether nothing is wrong with it from then on. */
    public boolean sound() {
      return state.equals("FULL") || state.equals("IDLE");
    }
  }

  /** A client's connection to the target of a server, even where a partner has taken that over. */
  public record ImportHistory(String client, String server, List<ImportChange> history) {}

  /**
   * A server's eviction of a client.
   *
   * @param cause {@code ping}, {@code lock-callback} or {@code recovery}
   * @param since when that timer began, which allowed {@code seconds}
   * @param discardedBytes of the writes that had succeeded, once the client has found out
   * @param preventedBy a setting with which a replay did not have it, where one was tried and found
   */
  public record Eviction(
      String client,
      String server,
      BigDecimal at,
      String cause,
      BigDecimal since,
      int seconds,
      long discardedBytes,
      @Nullable String preventedBy) {
    public Eviction withRemedy(String setting) {
      return new Eviction(client, server, at, cause, since, seconds, discardedBytes, setting);
    }
  }

  /** How often the branch of each fix that was switched by hand was reached, by its name. */
  public record Coverage(Map<String, Long> fixes) {
    public Coverage {
      fixes = new TreeMap<>(fixes);
    }
  }

  /** How many operations started and how they ended, and when the last thing happened. */
  public record Totals(
      long operations, long succeeded, long failed, long unfinished, BigDecimal virtualSeconds) {
    /** An older result does not count the unfinished ones. */
    public Totals {
      unfinished = operations - succeeded - failed;
    }

    /** Those that failed or never ended. */
    public long lost() {
      return failed + unfinished;
    }
  }

  /** A JVM that took part. */
  public record Jvm(String role, String name, long pid) {}

  /** A fix, the first Lustre tag that has it, and the first modelled release that has it. */
  public record Remedy(
      String fix, @Nullable String ticket, @Nullable String firstTag, @Nullable String since) {}

  public Result withRemedies(List<List<Remedy>> sets) {
    return with(warnings, sets, safeWith, evictions);
  }

  public Result withEvictions(List<Eviction> explained) {
    return with(warnings, preventedBy, safeWith, explained);
  }

  public Result withSafeSettings(List<Map<String, String>> settings) {
    return with(warnings, preventedBy, settings, evictions);
  }

  /** The same result with one more warning, in front. */
  public Result withWarning(String warning) {
    return with(
        Stream.concat(Stream.of(warning), warnings.stream()).toList(),
        preventedBy,
        safeWith,
        evictions);
  }

  private Result with(
      List<String> allWarnings,
      List<List<Remedy>> sets,
      List<Map<String, String>> settings,
      List<Eviction> explained) {
    return new Result(
        version,
        scenario,
        engine,
        seed,
        verdict,
        impact,
        digest,
        violations,
        operations,
        totals,
        counters,
        processes,
        allWarnings,
        sets,
        commands,
        latency,
        longestStall,
        errors,
        faults,
        failures,
        stalls,
        settings,
        coverage,
        imports,
        explained);
  }

  /** The states of the import that an eviction struck, if they are listed. */
  public List<ImportChange> historyOf(Eviction eviction) {
    return imports.stream()
        .filter(each -> each.client.equals(eviction.client) && each.server.equals(eviction.server))
        .flatMap(each -> each.history.stream())
        .toList();
  }

  public boolean isSafe() {
    return verdict == Verdict.SAFE;
  }

  public List<ViolationKind> kinds() {
    return violations.stream().map(Finding::kind).distinct().sorted().toList();
  }

  public Operation operation(String id) {
    return operations.stream()
        .filter(operation -> operation.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no single operation is called " + id));
  }

  /** The command with this id or, if a group ran it, that of its first member. */
  public CommandRun command(String id) {
    return commands.stream()
        .filter(command -> command.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no command is called " + id));
  }

  public long count(Counter counter) {
    return counters.getOrDefault(counter.key(), 0L);
  }
}
