package lnetlab.memory;

import java.util.List;

/**
 * How a node's kernel and NIC treat memory.
 *
 * @param hugeToo whether {@code fork} also holds for hugetlb pages; if not, they are treated the
 *     legacy way
 */
public record MemorySettings(
    Fork fork, Dma dma, Mapping mapping, Cow cow, Cache cache, boolean hugeToo) {
  public static final MemorySettings DEFAULT =
      new MemorySettings(
          Fork.COPY_PINNED, Dma.PIN, Mapping.PRIVATE, Cow.CLEAR_FLUSH_SET, Cache.NONE, true);

  public boolean caches() {
    return cache != Cache.NONE;
  }

  /** Whether fork gives the child its own copy of a pinned page at once. */
  public enum Fork {
    LEGACY,
    COPY_PINNED
  }

  /** How the NIC reaches a registered buffer. */
  public enum Dma {
    REFERENCE,
    ODP,
    SVA,
    PIN;

    /** Whether the NIC keeps the frames that it was given at registration. */
    boolean holdsFrames() {
      return this == REFERENCE || this == PIN;
    }
  }

  /** What fork does with a page. */
  public enum Mapping {
    SHARED,
    DONTFORK,
    PRIVATE
  }

  /** The order in which a write fault installs its copy. */
  public enum Cow {
    UPDATE_THEN_FLUSH,
    READ_ONLY_FIRST,
    DOUBLE_FLUSH,
    CLEAR_FLUSH_SET;

    List<UpdateStep> steps() {
      return switch (this) {
        case UPDATE_THEN_FLUSH -> List.of(UpdateStep.MAP_WRITABLE, UpdateStep.FLUSH);
        case READ_ONLY_FIRST -> List.of(UpdateStep.MAP_READ_ONLY, UpdateStep.FLUSH);
        case DOUBLE_FLUSH ->
            List.of(
                UpdateStep.MAP_READ_ONLY, UpdateStep.FLUSH, UpdateStep.UNPROTECT, UpdateStep.FLUSH);
        case CLEAR_FLUSH_SET ->
            List.of(UpdateStep.CLEAR, UpdateStep.FLUSH, UpdateStep.MAP_WRITABLE);
      };
    }
  }

  /** A cache of registrations by address, as MPI and libfabric keep. */
  public enum Cache {
    UNMONITORED,
    /** It hears of each unmap and discard. */
    NOTIFIER,
    NONE
  }

  /** A step of a change to the page table, after the first. */
  enum UpdateStep {
    CLEAR,
    MAP_READ_ONLY,
    MAP_WRITABLE,
    UNPROTECT,
    /** Copies the frames, and maps the copies as the originals were. */
    MOVE,
    FLUSH
  }
}
