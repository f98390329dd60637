package lnetlab.core.state;

/** State with {@link NotHashed} fields of which only some aspect matters, such as an age. */
public interface Summarised {
  /** Adds those aspects. */
  void summarise(Hasher hasher);
}
