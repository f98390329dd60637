package lnetlab.engine.search;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** Does independent jobs on several threads. */
public final class Workers implements AutoCloseable {
  private final ExecutorService pool;
  private final int threads;

  Workers(int threads) {
    this.threads = threads;
    pool = Executors.newFixedThreadPool(threads);
  }

  /** The results come in the order of the inputs. */
  public static <T, R> List<R> map(List<T> inputs, int threads, Function<T, R> job) {
    try (Workers workers = new Workers(threads)) {
      return joinAll(
          inputs.stream()
              .map(input -> CompletableFuture.supplyAsync(() -> job.apply(input), workers.pool))
              .toList());
    }
  }

  /** Returns when all are done. With nothing to share, the caller does the work itself. */
  <T> void forEach(List<T> inputs, Consumer<T> job) {
    if (threads == 1 || inputs.size() == 1) {
      inputs.forEach(job);
      return;
    }
    joinAll(
        inputs.stream()
            .map(input -> CompletableFuture.runAsync(() -> job.accept(input), pool))
            .toList());
  }

  private static <R> List<R> joinAll(List<CompletableFuture<R>> jobs) {
    try {
      return jobs.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof Error error) {
        throw error;
      }
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
