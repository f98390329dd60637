package lnetlab.io;

import com.github.freva.asciitable.AsciiTable;
import com.github.freva.asciitable.Column;
import com.github.freva.asciitable.HorizontalAlign;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Columns of text for a terminal, with no borders. The last one wraps. */
public final class Table {
  private static final int WIDTH = 110;
  private static final int LEAST_LAST_WIDTH = 40;

  private final List<String[]> rows = new ArrayList<>();
  private final Set<Integer> rightAligned = new HashSet<>();

  public Table row(Object... cells) {
    rows.add(Stream.of(cells).map(cell -> Names.printable(cell.toString())).toArray(String[]::new));
    return this;
  }

  public Table rows(List<? extends List<?>> more) {
    more.forEach(cells -> row(cells.toArray()));
    return this;
  }

  public Table alignRight(Integer... columns) {
    rightAligned.addAll(List.of(columns));
    return this;
  }

  /** Every line is indented and ends in a newline. */
  @Override
  public String toString() {
    if (rows.isEmpty()) {
      return "";
    }
    int last = rows.get(0).length - 1;
    int before =
        IntStream.range(0, last)
            .map(column -> 2 + rows.stream().mapToInt(row -> row[column].length()).max().orElse(0))
            .sum();
    Column[] columns =
        IntStream.rangeClosed(0, last)
            .mapToObj(
                column ->
                    new Column()
                        .dataAlign(
                            rightAligned.contains(column)
                                ? HorizontalAlign.RIGHT
                                : HorizontalAlign.LEFT)
                        .maxWidth(
                            column < last
                                ? Integer.MAX_VALUE
                                : Math.max(LEAST_LAST_WIDTH, WIDTH - before)))
            .toArray(Column[]::new);
    return AsciiTable.getTable(AsciiTable.NO_BORDERS, columns, rows.toArray(Object[][]::new))
        .lines()
        .map(line -> (" " + line).stripTrailing() + "\n")
        .collect(Collectors.joining());
  }
}
