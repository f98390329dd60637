package lnetlab.host;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a step that wait for their caller to return. They are made in the order in which
 * they were added, each with all that it adds before the next, as nested calls would be.
 */
public final class Errands {
  // The next one is last. Those from "older" on were added by the one that is running.
  private @Nullable Runnable[] stack = new Runnable[16];
  private int size;
  private int older;
  private boolean suspended;

  public void add(Runnable errand) {
    if (size == stack.length) {
      stack = Arrays.copyOf(stack, 2 * size);
    }
    stack[size++] = errand;
  }

  /** No more is run until {@link #resume}, since an actor has the turn. */
  public void suspend() {
    suspended = true;
  }

  public void resume() {
    suspended = false;
  }

  boolean isSuspended() {
    return suspended;
  }

  /**
   * Where a nested call's errands will begin. Any that its caller had left would run out of the
   * order that actors keep.
   */
  int mark() {
    assert size == older : "a port was called while errands waited";
    return size;
  }

  /** Runs those that were added since this {@link #mark}. */
  void runDownTo(int mark) {
    while (size > mark && !suspended) {
      for (int low = older, high = size - 1; low < high; low++, high--) {
        Runnable lower = stack[low];
        stack[low] = stack[high];
        stack[high] = lower;
      }
      older = --size;
      requireNonNull(stack[size]).run();
    }
  }

  void clear() {
    size = 0;
    older = 0;
  }
}
