package lnetlab.engine.search;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Does independent jobs on several threads. */
public final class Workers {
  private Workers() {}

  /** The results come in the order of the inputs. */
  public static <T, R> List<R> map(List<T> inputs, int threads, Function<T, R> job) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      return inputs.stream()
          .map(input -> CompletableFuture.supplyAsync(() -> job.apply(input), pool))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof Error error) {
        throw error;
      }
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    } finally {
      pool.shutdownNow();
    }
  }
}
