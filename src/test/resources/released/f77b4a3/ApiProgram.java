import java.nio.file.Path;
import java.util.List;
import lnetlab.api.Lnetlab;
import lnetlab.result.Counter;
import lnetlab.result.Result;

/** Uses every part of the Java API that the manual of the release shows. */
public class ApiProgram {
  public static String run(Path file) {
    Lnetlab lab = Lnetlab.load(file).driver("2.15.60").seed(3).set("fabric.latency", "5us");
    Result broken = lab.without("key-before-peer").run();
    Result fixed = lab.with("purge-peer").verify();
    Result parsed = Lnetlab.parse("nodes: {a: {nid: 1@kfi}}").run();
    Result.Finding first = broken.violations().get(0);
    Result.Operation operation = fixed.operation("first");
    Result.Totals totals = fixed.totals();
    return List.of(
            broken.kinds(), first.kind(), first.kind().isAboutMemory(), first.at().signum(),
            first.node(), first.op(), first.culprit(), first.message().isEmpty(),
            fixed.isSafe(), fixed.verdict(), fixed.engine(), fixed.seed(), fixed.version(),
            fixed.scenario(), fixed.digest().length(), fixed.operations().size(),
            operation.id(), operation.status(), operation.data(), operation.health(),
            totals.operations(), totals.succeeded(), totals.failed(),
            totals.virtualSeconds().intValue(), fixed.count(Counter.TIMEOUTS),
            parsed.isSafe())
        .toString();
  }
}
