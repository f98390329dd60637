package lnetlab.result;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one run. It has the shape of {@code result.json}, and times are in seconds.
 *
 * @param digest covers the whole history; it is comparable within one version of lnetlab
 * @param violations the first thousand; the {@code violations} counter has them all
 * @param operations the single operations; repeated ones count in the totals
 * @param preventedBy each smallest set of fixes that makes the run safe, where they were tried
 */
public record Result(
    int version,
    String scenario,
    String engine,
    long seed,
    Verdict verdict,
    String digest,
    List<Finding> violations,
    List<Operation> operations,
    Totals totals,
    Map<String, Long> counters,
    List<Jvm> processes,
    List<String> warnings,
    List<List<Remedy>> preventedBy,
    List<CommandRun> commands) {
  /** A result that was stored before a part existed has none of it. */
  public Result {
    preventedBy = Objects.requireNonNullElse(preventedBy, List.of());
    commands = Objects.requireNonNullElse(commands, List.of());
  }

  /** The constructor from before there were commands, which stays for programs that call it. */
  public Result(
      int version,
      String scenario,
      String engine,
      long seed,
      Verdict verdict,
      String digest,
      List<Finding> violations,
      List<Operation> operations,
      Totals totals,
      Map<String, Long> counters,
      List<Jvm> processes,
      List<String> warnings,
      List<List<Remedy>> preventedBy) {
    this(
        version,
        scenario,
        engine,
        seed,
        verdict,
        digest,
        violations,
        operations,
        totals,
        counters,
        processes,
        warnings,
        preventedBy,
        List.of());
  }

  /** The constructor of the first release, which stays for programs that call it. */
  public Result(
      int version,
      String scenario,
      String engine,
      long seed,
      Verdict verdict,
      String digest,
      List<Finding> violations,
      List<Operation> operations,
      Totals totals,
      Map<String, Long> counters,
      List<Jvm> processes,
      List<String> warnings) {
    this(
        version,
        scenario,
        engine,
        seed,
        verdict,
        digest,
        violations,
        operations,
        totals,
        counters,
        processes,
        warnings,
        List.of());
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

  /** An operation's end. The status and the health are null if it never ended. */
  public record Operation(
      String id, @Nullable Integer status, SinkData data, @Nullable String health) {}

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

  /** How many operations started and how they ended, and when the last thing happened. */
  public record Totals(long operations, long succeeded, long failed, BigDecimal virtualSeconds) {}

  /** A JVM that took part. */
  public record Jvm(String role, String name, long pid) {}

  /** A fix, the first Lustre tag that has it, and the first modelled release that has it. */
  public record Remedy(
      String fix, @Nullable String ticket, @Nullable String firstTag, @Nullable String since) {}

  public Result withRemedies(List<List<Remedy>> sets) {
    return new Result(
        version,
        scenario,
        engine,
        seed,
        verdict,
        digest,
        violations,
        operations,
        totals,
        counters,
        processes,
        warnings,
        sets,
        commands);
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
