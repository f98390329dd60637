package lnetlab.scenario.spec;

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

  /** A step on one page of a region, or on all. */
  sealed interface OnPages extends OnRegion {
    @Nullable Integer page();
  }

  /**
   * A step that moves a region's data to or from another node, or with {@code file} a file there.
   */
  sealed interface Transfer extends OnRegion {
    List<String> peer();

    @Nullable String id();

    @Nullable String file();

    @Nullable Integer block();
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
      @Key(as = Scalar.REGION_SIZE) @Nullable Long size,
      MemorySettings.@Nullable Mapping mapping,
      @Nullable String beside,
      @Key(help = "Gives it pages of 2MiB.") @Nullable Boolean huge,
      @Key(help = "The unmapped region whose address it takes.") @Nullable String reuse)
      implements OnRegion {}

  /** Writes to one page, or to all. */
  record Write(
      @Key(name = "write", required = "buffer") String region,
      @Nullable Integer page,
      @Nullable Integer value)
      implements OnPages {}

  /** Reads one page, or all. */
  record Read(@Key(name = "read", required = "buffer") String region, @Nullable Integer page)
      implements OnPages {}

  /** Takes a lock. */
  record Lock(@Key(as = Scalar.NAME, required = "mutex") String lock) implements OnLock {}

  /** Gives it back. */
  record Unlock(@Key(name = "unlock", as = Scalar.NAME, required = "mutex") String lock)
      implements OnLock {}

  /** Registers a region with the NIC. */
  record Register(@Key(name = "register", required = "buffer") String region) implements OnRegion {}

  /** Gives the registration back. */
  record Deregister(@Key(name = "deregister", required = "buffer") String region)
      implements OnRegion {}

  /** Gives the region's pages back. */
  record Unmap(@Key(name = "unmap", required = "buffer") String region) implements OnRegion {}

  /** Forbids writes, or allows them again. */
  record Protect(
      @Key(name = "protect", required = "buffer") String region,
      @Nullable Integer page,
      @Nullable Boolean writable)
      implements OnPages {}

  /** Moves pages to other frames. */
  record Migrate(@Key(name = "migrate", required = "buffer") String region, @Nullable Integer page)
      implements OnPages {}

  /** Drops the pages' contents and keeps their addresses, as MADV_DONTNEED does. */
  record Discard(@Key(name = "discard", required = "buffer") String region, @Nullable Integer page)
      implements OnPages {}

  /** Goes on as a new program, with no memory. */
  record Exec() implements StepSpec {}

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
      @Key(name = "to", as = Scalar.NODE, required = "peer") List<String> peer,
      @Key(as = Scalar.NAME) @Nullable String id,
      @Key(as = Scalar.NAME, help = "Makes it a write to this file.") @Nullable String file,
      @Key(most = OperationSpec.MAX_COUNT) @Nullable Integer block)
      implements Transfer {}

  /** Fills a region. */
  record Get(
      @Key(name = "get", required = "buffer") String region,
      @Key(name = "from", as = Scalar.NODE, required = "peer") List<String> peer,
      @Key(as = Scalar.NAME) @Nullable String id,
      @Key(as = Scalar.NAME, help = "Makes it a read from this file.") @Nullable String file,
      @Key(most = OperationSpec.MAX_COUNT) @Nullable Integer block)
      implements Transfer {}
}
