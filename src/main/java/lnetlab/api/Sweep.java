package lnetlab.api;

import java.util.ArrayList;
import java.util.List;
import lnetlab.engine.sweep.Seeds;
import lnetlab.engine.sweep.SweepPlan;
import lnetlab.engine.sweep.SweepRunner;
import lnetlab.engine.sweep.SweepSums;
import lnetlab.engine.sweep.Varied;
import lnetlab.io.Progress;
import lnetlab.output.SweepSummary;
import lnetlab.result.SweepResult;

/**
 * A sweep of a scenario over seeds and settings, as {@code lnetlab sweep} makes it. It is
 * immutable: each setting gives a new one.
 *
 * <pre>
 * SweepResult result =
 *     Lnetlab.load(file).sweep().seeds(1, 200).vary("fabric.retry_timeout", "10s", "60s").run();
 * </pre>
 *
 * <p>Every method throws {@link IllegalArgumentException} at bad input.
 */
public final class Sweep {
  private final SweepPlan plan;
  private final int threads;

  Sweep(SweepPlan plan, int threads) {
    this.plan = plan;
    this.threads = threads;
  }

  /** As {@code --seeds}, with both ends included. */
  public Sweep seeds(long first, long last) {
    return changed(Seeds.between(first, last), plan.varied());
  }

  /** As {@code --vary}. */
  public Sweep vary(String path, String... values) {
    List<Varied> varied = new ArrayList<>(plan.varied());
    varied.add(new Varied(path, List.of(values)));
    return changed(plan.seeds(), List.copyOf(varied));
  }

  /** As {@code --threads}. */
  public Sweep threads(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("a sweep needs at least one thread");
    }
    return new Sweep(plan, count);
  }

  /** Runs it, and writes no files. */
  public SweepResult run() {
    return Lnetlab.checked(
        () -> {
          plan.check();
          return new SweepSums(
                  plan, new SweepRunner(plan, 0, 1, Progress.NONE).run(threads, () -> false))
              .conclude((cell, seed) -> null, threads, () -> false, Progress.NONE);
        });
  }

  /** Runs it, and throws {@link AssertionError} where {@code lnetlab sweep} would exit with 1. */
  public SweepResult verify() {
    SweepResult result = run();
    if (!result.passed()) {
      throw new AssertionError(SweepSummary.of(result));
    }
    return result;
  }

  private Sweep changed(Seeds seeds, List<Varied> varied) {
    return Lnetlab.checked(
        () ->
            new Sweep(
                new SweepPlan(plan.document(), plan.overrides(), seeds, varied, plan.expecting()),
                threads));
  }
}
