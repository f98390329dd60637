package lnetlab.cli;

/** The exit codes, which scripts depend on. */
public final class Exit {
  public static final int AS_EXPECTED = 0;
  public static final int NOT_AS_EXPECTED = 1;
  public static final int BAD_INPUT = 2;
  public static final int EMULATOR_FAILED = 3;

  private Exit() {}

  static int expected(boolean met) {
    return met ? AS_EXPECTED : NOT_AS_EXPECTED;
  }
}
