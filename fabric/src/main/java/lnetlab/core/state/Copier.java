package lnetlab.core.state;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies {@link State} so that no change to the copy shows in the original. How is derived from
 * each class's fields. Records never change, and neither do the arrays in them.
 */
public final class Copier {
  private static final ClassSwitch<ClassCopy> ROOTS = ClassCopy.forOnePlace();

  private final Visited visited = new Visited();
  private final List<Object> copies = new ArrayList<>();

  /** Forgets the shared objects that it has copied, to start on another state. */
  public Copier afresh() {
    visited.clear();
    copies.clear();
    return this;
  }

  @SuppressWarnings("unchecked") // A clone has its original's class.
  public <T extends State> T copy(T original) {
    return (T) ROOTS.of(original).copy(this, original);
  }

  /** Null if it is new, and then the next copy to be remembered must be its own. */
  @Nullable Object copyMadeOf(Object shared) {
    int number = visited.visit(shared);
    return number < 0 ? null : copies.get(number);
  }

  void remember(Object copy) {
    copies.add(copy);
  }
}
