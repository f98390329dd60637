package lnetlab.config;

import java.util.function.Supplier;
import lnetlab.io.BadInput;
import lnetlab.io.Names;

/** Where a setting stands. */
record Line(String file, int number) {
  BadInput refusal(String problem) {
    return new BadInput(this + ": " + Names.printable(problem));
  }

  /** Runs a parser, and blames this line for what it refuses. */
  <T> T read(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException bad) {
      throw refusal(String.valueOf(bad.getMessage()));
    }
  }

  void check(Runnable action) {
    read(
        () -> {
          action.run();
          return this;
        });
  }

  @Override
  public String toString() {
    return file + ":" + number;
  }
}
