package lnetlab.app.workload;

/** The ranges of match bits that the workload keeps for itself, by their top byte. */
public final class MatchBits {
  public static final long FILE_IO = 0xFCL << 56;
  public static final long NOT_POSTED = 0xFDL << 56;
  public static final long POSTED = 0xFEL << 56;
  public static final long WITHIN_RANGE = (1L << 56) - 1;

  private MatchBits() {}
}
