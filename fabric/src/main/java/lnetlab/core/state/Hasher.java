package lnetlab.core.state;

import org.jspecify.annotations.Nullable;

/**
 * A fast 64-bit hash of facts and states, the same on every JVM. It is not cryptographic.
 *
 * <p>Times are taken relative to an origin, so that a search can merge states which differ only in
 * when they happen.
 */
public final class Hasher {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long ABSENT = 0x5BD1E9955BD1E995L;
  private static final long TIME = 0x2545F4914F6CDD1DL;
  private static final long SECOND = 1_000_000_000L;
  private static final ClassSwitch<ClassHash> PIECES = ClassHash.forOnePlace();

  private final Visited visited = new Visited();
  private long state;
  private long origin;

  // While this takes the hash of one piece, these are the parts of its PieceHash.
  private final boolean ofPiece;
  private long times;
  private long weights;
  private long until;

  private @Nullable Hasher inner;

  public Hasher() {
    this(false);
  }

  private Hasher(boolean ofPiece) {
    this.ofPiece = ofPiece;
  }

  /** Goes on from an earlier {@link #value()}. */
  public Hasher resume(long value) {
    state = value;
    return this;
  }

  /** Starts on another state of the model, whose present is this time. */
  public Hasher relativeTo(long time) {
    origin = time;
    visited.clear();
    return this;
  }

  /** The present. A piece's hash that depends on it is not kept for any later time. */
  public long origin() {
    until = origin;
    return origin;
  }

  /** The present second. A piece's hash that depends on it is kept until it ends. */
  public long second() {
    long second = origin / SECOND;
    until = Math.min(until, (second + 1) * SECOND - 1);
    return second;
  }

  public Hasher add(long field) {
    long mixed = (state ^ field) * MULTIPLIER + 1;
    state = mixed ^ (mixed >>> 29);
    return this;
  }

  public Hasher add(boolean field) {
    return add(field ? 1 : 0);
  }

  /** Adds a record, a {@link State} or a collection of them, with its type and all its fields. */
  public Hasher addWhole(@Nullable Object value) {
    if (value == null) {
      return addAbsent();
    }
    ClassHash.of(value.getClass()).add(this, value);
    return this;
  }

  public Hasher addUnlessZero(long field) {
    return field == 0 ? this : add(field);
  }

  public Hasher addText(String text) {
    text.chars().forEach(this::add);
    return add(text.length());
  }

  /** Adds a point in time. {@link Long#MAX_VALUE} is never, from any origin. */
  public Hasher addTime(long time) {
    if (time == Long.MAX_VALUE) {
      return add(time);
    }
    return ofPiece ? addWeighted(time - origin, 1) : add(time - origin);
  }

  /** As {@link #addTime}, where any time in the past is as good as now. */
  public Hasher addExpiry(long time) {
    if (time <= origin) {
      return ofPiece ? addWeighted(0, 0) : add(0);
    }
    until = Math.min(until, time);
    return addTime(time);
  }

  private Hasher addWeighted(long sum, long slope) {
    long weight = Draw.mix(add(TIME).state) | 1;
    times += weight * sum;
    weights += weight * slope;
    return this;
  }

  boolean canReuse(PieceHash piece) {
    return piece.from() <= origin && origin <= piece.until();
  }

  PieceHash hashApart(State piece) {
    inner = inner == null ? new Hasher(true) : inner;
    inner.times = 0;
    inner.weights = 0;
    inner.until = Long.MAX_VALUE;
    PIECES.of(piece).add(inner.relativeTo(origin).resume(0), piece);
    return new PieceHash(inner.state, inner.times, inner.weights, origin, inner.until);
  }

  void addPiece(PieceHash piece) {
    add(piece.shape());
    until = Math.min(until, piece.until());
    if (ofPiece) {
      addWeighted(piece.timesAt(origin), piece.weights());
    } else {
      add(piece.timesAt(origin));
    }
  }

  /** Where the hash of one of several items in no order starts. Its times need a place too. */
  long startOfItem() {
    return ofPiece ? state : 0;
  }

  Hasher addAbsent() {
    return add(ABSENT);
  }

  /** Whether this shared object is new. If not, its number stands for it. */
  boolean enter(Object shared) {
    int number = visited.visit(shared);
    add(number);
    return number < 0;
  }

  public long value() {
    return state;
  }
}
