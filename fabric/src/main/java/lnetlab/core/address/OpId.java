package lnetlab.core.address;

/**
 * The operation that caused something. It is for fault selection and the checker. The driver
 * carries it along and may not look inside.
 *
 * @param stream one workload entry on one pair of nodes
 * @param ordinal the position in that stream, from 1
 */
public record OpId(int stream, int ordinal) implements Comparable<OpId> {
  public static final OpId NONE = new OpId(-1, 0);

  public static OpId fromBits(long bits) {
    return new OpId((int) (bits >> 32), (int) bits);
  }

  public long bits() {
    return (long) stream << 32 | ordinal;
  }

  public boolean isNone() {
    return stream < 0;
  }

  @Override
  public int compareTo(OpId other) {
    return Long.compare(bits(), other.bits());
  }
}
