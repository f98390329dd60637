package lnetlab.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import lnetlab.io.OutFolder;
import org.jspecify.annotations.Nullable;

/** What Ctrl-C or a like signal does to the command that is running. */
final class Interruption implements AutoCloseable {
  /** No second signal could end a JVM that is already on its way out. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final AtomicReference<@Nullable Interruption> AWAITED = new AtomicReference<>();

  private final CountDownLatch written = new CountDownLatch(1);
  private final OutFolder folder;
  private volatile boolean happened;

  private Interruption(OutFolder folder) {
    this.folder = folder;
  }

  /** Until it is closed, a signal gives the command time to write what it has in this folder. */
  static Interruption finishing(OutFolder folder) {
    Interruption interruption = new Interruption(folder);
    AWAITED.set(interruption);
    folder.outlastSignals();
    return interruption;
  }

  boolean hasHappened() {
    return happened;
  }

  /** Lets the command finish, if it wants to, and gives whether it has. */
  static boolean awaitResults(PrintWriter err) {
    Interruption awaited = AWAITED.get();
    if (awaited == null) {
      return false;
    }
    awaited.happened = true;
    err.println("\nlnetlab: interrupted; writing what there is, which is incomplete");
    try {
      return awaited.written.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException again) {
      return false;
    } finally {
      awaited.folder.close();
    }
  }

  @Override
  public void close() {
    AWAITED.compareAndSet(this, null);
    written.countDown();
  }
}
