package lnetlab.check;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Numbers of pages or frames, told in short, as in {@code 0-299, 301-511}. */
public final class Runs {
  private static final int MOST_TOLD = 3;

  private record Run(int first, int last) {}

  private final List<Run> runs = new ArrayList<>();

  public Runs add(int number) {
    return add(number, number);
  }

  public Runs add(int first, int last) {
    Run before = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (before != null && first >= before.first() && first <= before.last() + 1) {
      runs.set(runs.size() - 1, new Run(before.first(), Math.max(last, before.last())));
    } else {
      runs.add(new Run(first, last));
    }
    return this;
  }

  public int last() {
    return runs.get(runs.size() - 1).last();
  }

  public boolean isOne() {
    return runs.size() == 1 && runs.get(0).first() == last();
  }

  /** Such as {@code page 3} or {@code pages 0-2, 7}. */
  public String asPages() {
    return (isOne() ? "page " : "pages ") + spell("");
  }

  /** Such as {@code F3} or {@code F0-F2, F7}. */
  public String asFrames() {
    return last() < 0 ? Frames.name(-1) : spell("F");
  }

  private String spell(String prefix) {
    return runs.stream()
            .limit(MOST_TOLD)
            .map(
                run ->
                    prefix
                        + run.first()
                        + (run.first() == run.last() ? "" : "-" + prefix + run.last()))
            .collect(Collectors.joining(", "))
        + (runs.size() > MOST_TOLD ? " and others" : "");
  }
}
