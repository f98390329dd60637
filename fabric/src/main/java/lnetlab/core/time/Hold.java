package lnetlab.core.time;

import lnetlab.core.state.Hasher;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.Summarised;

/** Keeps something back for a while, or until a named time. */
public record Hold(
    long by, @NotHashed("a search numbers its holds in the order of their making") int slot)
    implements Summarised {
  public static final Hold NONE = new Hold(0, NamedTimes.NONE);

  public static Hold lasting(long duration) {
    return new Hold(duration, NamedTimes.NONE);
  }

  public static Hold until(int slot) {
    return new Hold(0, slot);
  }

  public boolean isNone() {
    return by == 0 && slot == NamedTimes.NONE;
  }

  @Override
  public void summarise(Hasher hasher) {
    hasher.add(slot == NamedTimes.NONE);
  }
}
