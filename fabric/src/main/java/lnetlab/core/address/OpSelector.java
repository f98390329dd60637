package lnetlab.core.address;

/** Selects a range of streams, and in each one ordinal or, with 0, all of them. */
public record OpSelector(int firstStream, int streams, int ordinal) {
  public static final OpSelector ANY = new OpSelector(-1, Integer.MAX_VALUE, 0);

  public boolean selects(OpId op) {
    return op.stream() >= firstStream
        && op.stream() - firstStream < streams
        && (ordinal == 0 || ordinal == op.ordinal());
  }
}
