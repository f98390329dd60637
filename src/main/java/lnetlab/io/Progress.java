package lnetlab.io;

/** Hears how far a long job has got. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (task, done, total) -> {};

  /** A total below zero is unknown. */
  void report(String task, long done, long total);
}
