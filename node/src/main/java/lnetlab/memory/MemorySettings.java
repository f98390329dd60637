package lnetlab.memory;

import java.util.List;

/** How a node's kernel and NIC treat memory. */
public record MemorySettings(Fork fork, Dma dma, Mapping mapping, Cow cow) {
  public static final MemorySettings DEFAULT =
      new MemorySettings(Fork.COPY_PINNED, Dma.PIN, Mapping.PRIVATE, Cow.CLEAR_FLUSH_SET);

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

    List<FaultStep> steps() {
      return switch (this) {
        case UPDATE_THEN_FLUSH -> List.of(FaultStep.MAP_WRITABLE, FaultStep.FLUSH);
        case READ_ONLY_FIRST -> List.of(FaultStep.MAP_READ_ONLY, FaultStep.FLUSH);
        case DOUBLE_FLUSH ->
            List.of(FaultStep.MAP_READ_ONLY, FaultStep.FLUSH, FaultStep.UNPROTECT, FaultStep.FLUSH);
        case CLEAR_FLUSH_SET -> List.of(FaultStep.CLEAR, FaultStep.FLUSH, FaultStep.MAP_WRITABLE);
      };
    }
  }

  /** A step of a write fault, after the copy. */
  enum FaultStep {
    CLEAR,
    MAP_READ_ONLY,
    MAP_WRITABLE,
    UNPROTECT,
    FLUSH
  }
}
