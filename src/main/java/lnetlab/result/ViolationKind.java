package lnetlab.result;

/** What the checker looks for. */
public enum ViolationKind {
  MISDELIVERY,
  CORRUPTION,
  LBUG,
  HANG,
  LEAK,
  STALE_DMA,
  STALE_READ,
  SEGFAULT,
  UNRECOVERED,
  /** Only a search finds this, since it takes a second run on a baseline. */
  REGRESSION;

  public boolean isAboutMemory() {
    return this == STALE_DMA || this == STALE_READ || this == SEGFAULT;
  }
}
