package lnetlab.cli;

import java.io.PrintWriter;
import lnetlab.core.time.Time;
import lnetlab.io.Progress;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error, if that is a terminal and the job is not over at once. */
final class ProgressDisplay implements Progress, AutoCloseable {
  private static final long QUIET_NANOS = 300 * Time.MILLISECOND;
  private static final int WIDTH = 72;

  private final PrintWriter err;
  private final boolean shown = Boolean.getBoolean("lnetlab.terminal");
  private final long started = System.nanoTime();
  private @Nullable ProgressBar bar;

  ProgressDisplay(PrintWriter err) {
    this.err = err;
  }

  @Override
  public synchronized void report(String task, long done, long total) {
    if (!shown || (System.nanoTime() - started < QUIET_NANOS && !task.startsWith("Starting"))) {
      return;
    }
    if (bar == null || !bar.getTaskName().equals(task)) {
      close();
      ProgressBarBuilder builder =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .continuousUpdate()
              .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH));
      // JVMs start together, so their pace says nothing of the rest.
      bar = (task.startsWith("Starting") || total < 0 ? builder.hideEta() : builder).build();
    }
    bar.maxHint(total).stepTo(done);
  }

  private void draw(String line) {
    err.print("\r" + line + "\u001b[K");
    err.flush();
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
      draw("");
    }
  }
}
