package lnetlab.spec;

import java.util.List;
import java.util.Locale;
import lnetlab.memory.MemorySettings;
import lnetlab.memory.StepKind;
import org.jspecify.annotations.Nullable;

/**
 * A step of a thread. Each record has the name of its {@link StepKind}, and that as its first key.
 */
@SpeltBy(StepForm.class)
public sealed interface StepSpec {
  default StepKind kind() {
    return StepKind.valueOf(getClass().getSimpleName().toUpperCase(Locale.ROOT));
  }

  /** A step that names a region. */
  sealed interface OnRegion extends StepSpec {
    String region();
  }

  /** A step that names a lock. */
  sealed interface OnLock extends StepSpec {
    String lock();
  }

  /** A step that names threads. */
  sealed interface OnThreads extends StepSpec {
    List<String> threads();
  }

  /** Makes a region. */
  record Map(
      @Key(name = "map", as = Scalar.NAME, required = "buffer") String region,
      @Key(as = Scalar.SIZE) @Nullable Integer size,
      MemorySettings.@Nullable Mapping mapping,
      @Nullable String beside)
      implements OnRegion {}

  /** Writes to one page, or to all. */
  record Write(
      @Key(name = "write", required = "buffer") String region,
      @Nullable Integer page,
      @Nullable Integer value)
      implements OnRegion {}

  /** Reads one page, or all. */
  record Read(@Key(name = "read", required = "buffer") String region, @Nullable Integer page)
      implements OnRegion {}

  /** Takes a lock. */
  record Lock(@Key(as = Scalar.NAME, required = "mutex") String lock) implements OnLock {}

  /** Gives it back. */
  record Unlock(@Key(name = "unlock", as = Scalar.NAME, required = "mutex") String lock)
      implements OnLock {}

  /** Registers a region with the NIC. */
  record Register(@Key(name = "register", required = "buffer") String region) implements OnRegion {}

  /** Starts a process. */
  record Fork(@Key(name = "fork", required = "child") String process) implements StepSpec {}

  /** Starts threads of the same process. */
  record Start(@Key(name = "start", required = "worker") List<String> threads)
      implements OnThreads {}

  /** Waits for threads or processes. */
  record Wait(@Key(name = "wait", required = "worker") List<String> threads) implements OnThreads {}

  /** Ends the process. */
  record Exit() implements StepSpec {}

  /** Sends a region. */
  record Put(
      @Key(name = "put", required = "buffer") String region,
      @Key(as = Scalar.NODE, required = "peer") List<String> to,
      @Key(as = Scalar.NAME) @Nullable String id)
      implements OnRegion {}

  /** Fills a region. */
  record Get(
      @Key(name = "get", required = "buffer") String region,
      @Key(as = Scalar.NODE, required = "peer") List<String> from,
      @Key(as = Scalar.NAME) @Nullable String id)
      implements OnRegion {}
}
