import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lnetlab.api.Lnetlab;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.result.SinkData;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;

/** Uses every part of the Java API of the release. It is never edited. */
public class ApiProgram {
  public static String run(Path file) {
    Lnetlab lab = Lnetlab.load(file).driver("2.15.60").seed(3).set("fabric.latency", "5us");
    Result broken = lab.without("key-before-peer").run();
    Result fixed = lab.with("purge-peer").verify();
    Result parsed = Lnetlab.parse("nodes: {a: {nid: 1@kfi}}").run();
    Result.Finding first = broken.violations().get(0);
    Result.Operation operation = fixed.operation("first");
    Result.Totals totals = fixed.totals();
    Result made =
        new Result(
            Result.FORMAT, "made", "sim", 1, Verdict.VIOLATED, "0",
            List.of(new Result.Finding(ViolationKind.HANG, BigDecimal.ONE, "a", "x", null, "m")),
            List.of(new Result.Operation("x", null, SinkData.UNTOUCHED, null)),
            new Result.Totals(1, 0, 0, BigDecimal.ONE),
            Map.of(Counter.FAILED.key(), 4L),
            List.of(new Result.Jvm("node", "a", 7)),
            List.of("w"));
    Result.Jvm jvm = made.processes().get(0);
    return List.of(
            broken.kinds(), first.kind(), first.kind().isAboutMemory(), first.at().signum(),
            first.node(), first.op(), first.culprit(), first.message().isEmpty(),
            fixed.isSafe(), fixed.verdict(), fixed.engine(), fixed.seed(), fixed.version(),
            fixed.scenario(), fixed.digest().length(), fixed.operations().size(),
            operation.id(), operation.status(), operation.data(), operation.health(),
            totals.operations(), totals.succeeded(), totals.failed(),
            totals.virtualSeconds().intValue(), fixed.count(Counter.TIMEOUTS),
            parsed.isSafe(), made.counters(), made.warnings(), jvm.role(), jvm.name(), jvm.pid())
        .toString();
  }
}
