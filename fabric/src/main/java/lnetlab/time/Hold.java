package lnetlab.time;

import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;

/** Keeps something back for a while, or until a moment. */
public record Hold(long by, int moment) implements Hashable {
  public static final Hold NONE = new Hold(0, Moments.NONE);

  public static Hold lasting(long duration) {
    return new Hold(duration, Moments.NONE);
  }

  public static Hold until(int moment) {
    return new Hold(0, moment);
  }

  public boolean isNone() {
    return by == 0 && moment == Moments.NONE;
  }

  @Override
  public void hashInto(Hasher hasher) {
    hasher.add(by).add(moment == Moments.NONE);
  }
}
