package lnetlab.time;

import lnetlab.hash.Hasher;
import lnetlab.hash.NotHashed;
import lnetlab.hash.Summarised;

/** Keeps something back for a while, or until a moment. */
public record Hold(
    long by, @NotHashed("a search numbers its holds in the order of their making") int moment)
    implements Summarised {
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
  public void summarise(Hasher hasher) {
    hasher.add(moment == Moments.NONE);
  }
}
