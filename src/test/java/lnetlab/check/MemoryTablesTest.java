package lnetlab.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.io.Names;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemorySettings;
import lnetlab.result.Result;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each cell of the tables of outcomes, as the manual has them. */
class MemoryTablesTest {
  record Cell(String row, String column, String text) {}

  private static final List<String> FORKS = Names.all(MemorySettings.Fork.class);

  /** The first table under a heading. */
  private static List<Cell> table(String heading) throws IOException {
    List<List<String>> rows =
        Files.readAllLines(Path.of("../docs/memory.md")).stream()
            .dropWhile(line -> !line.equals("## " + heading))
            .dropWhile(line -> !line.startsWith("|"))
            .takeWhile(line -> line.startsWith("|"))
            .map(
                line ->
                    Stream.of(line.substring(1).split("\\|"))
                        .map(cell -> cell.replace("`", "").strip())
                        .toList())
            .toList();
    List<Cell> cells = new ArrayList<>();
    for (List<String> row : rows.subList(2, rows.size())) {
      IntStream.range(1, row.size())
          .forEach(
              column -> cells.add(new Cell(row.get(0), rows.get(0).get(column), row.get(column))));
    }
    return cells;
  }

  static List<Cell> forkCells() throws IOException {
    return table("Fork under a registered buffer");
  }

  static List<Cell> endCells() throws IOException {
    return table("The end of a registered buffer");
  }

  static List<Cell> transferCells() throws IOException {
    return table("A change during a transfer");
  }

  static List<Cell> cacheCells() throws IOException {
    return table("The registration cache");
  }

  static List<Cell> cowCells() throws IOException {
    return table("A stale TLB entry during copy-on-write").stream()
        .filter(cell -> cell.column().endsWith(" is"))
        .toList();
  }

  /** Every combination that a row allows. Where it is silent on fork, it means both. */
  private static List<String> settingsOf(String row) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    Pattern.compile("(\\w+): ([\\w-]+)")
        .matcher(row)
        .results()
        .forEach(
            found ->
                values
                    .computeIfAbsent(found.group(1), unused -> new ArrayList<>())
                    .add(found.group(2)));
    values.putIfAbsent("fork", FORKS);
    List<String> all = List.of("cache: none");
    for (Map.Entry<String, List<String>> key : values.entrySet()) {
      all =
          all.stream()
              .flatMap(
                  others ->
                      key.getValue().stream()
                          .map(value -> others + ", " + key.getKey() + ": " + value))
              .toList();
    }
    return all;
  }

  private static Lab.Run forked(String settings, String parent, String child, String transfer) {
    return Lab.of(
            """
            memory: {%s}
            processes:
              parent: {node: server, steps: [{map: b}, {register: b}, {fork: child}, %s, %s]}
              child: {steps: [%s]}
            """
                .formatted(settings, parent, transfer, child))
        .run();
  }

  private static String framesOf(Lab.Run run) {
    MemoryFact.PageView page = run.facts(MemoryFact.DeviceAccessed.class).get(0).pages().get(0);
    String none = run.result().kinds().contains(ViolationKind.SEGFAULT) ? "segfault" : "–";
    String frames =
        IntStream.of(page.processFrames()[0], page.processFrames()[1], page.nicFrame())
            .mapToObj(frame -> frame < 0 ? none : frame == 0 ? "F" : "N")
            .collect(Collectors.joining(" / "));
    return run.result().kinds().contains(ViolationKind.STALE_DMA) ? "**" + frames + "**" : frames;
  }

  @ParameterizedTest
  @MethodSource("forkCells")
  void aForkLeavesTheseFrames(Cell cell) {
    Map<String, List<String>> programs =
        Map.of(
            "Parent writes first", List.of("{write: b}", "{wait: parent}, {read: b}"),
            "Child writes first", List.of("{wait: child}", "{write: b}"),
            "Nobody writes", List.of("{wait: child}", "{read: b}"),
            "Child exits, parent writes", List.of("{wait: child}, {write: b}", "exit"));
    String parent = programs.get(cell.column()).get(0);
    String child = programs.get(cell.column()).get(1);
    String[] parts = cell.text().split(", ", -1);
    for (String settings : settingsOf(cell.row())) {
      String put = "{put: b, to: client}";
      Lab.Run read = forked(settings, parent, child, put);
      Lab.Run written = forked(settings, parent, child, "{get: b, from: client}");
      assertThat(framesOf(read)).as(settings).isEqualTo(parts[0]);
      assertThat(read.result().operations().get(0).data() == SinkData.RIGHT)
          .isEqualTo(!parts[0].startsWith("**"));
      if (cell.text().endsWith("until the NIC writes")) {
        assertThat(framesOf(written)).isEqualTo("N / F / N");
      } else {
        // A NIC that writes to a private frame of two processes harms the child.
        boolean harms = parts[0].equals("F / F / F") && !settings.contains("shared");
        assertThat(framesOf(written)).as(settings).isEqualTo(harms ? "**F / F / F**" : parts[0]);
      }
      if (cell.text().endsWith("until the parent writes")) {
        assertThat(framesOf(forked(settings, parent + ", {write: b}", child, put)))
            .startsWith("**N");
      }
      if (parts[0].contains("–")) {
        assertThat(framesOf(forked(settings, parent, "exec", put)))
            .as("exec for exit")
            .isEqualTo(parts[0]);
      }
    }
  }

  private static void assertOutcome(Cell cell, String fork, Lab lab) {
    Lab.Run run = lab.run();
    Result result = run.result();
    Result.Operation last = result.operations().get(result.operations().size() - 1);
    String[] parts = cell.text().split(" under |, ", -1);
    boolean applies = !cell.text().contains(" under ") || parts[1].equals(fork);
    String outcome =
        !result.isSafe()
            ? result.kinds().stream().map(Names::of).collect(Collectors.joining(" "))
            : last.status() == Errno.EFAULT.status() ? "EFAULT" : "safe";
    assertThat(outcome).as(fork).isEqualTo(applies ? parts[0] : "safe");
    if (result.isSafe()) {
      assertThat(last.data())
          .isEqualTo(outcome.equals("safe") ? SinkData.RIGHT : SinkData.UNTOUCHED);
    }
    if (cell.text().endsWith("frames")) {
      int frame = run.facts(MemoryFact.DeviceAccessed.class).get(0).pages().get(0).nicFrame();
      assertThat(frame == 0 ? "in the same frames" : "in new frames").isEqualTo(parts[1]);
    }
  }

  private static String childFor(Cell cell) {
    return cell.row().contains("fork") ? "  child: {steps: []}\n" : "";
  }

  @ParameterizedTest
  @MethodSource("endCells")
  void aBufferEndsSo(Cell cell) {
    for (String fork : FORKS) {
      for (String size : List.of("8KiB", "3MiB", "4MiB, huge: true")) {
        assertOutcome(
            cell,
            fork,
            Lab.of(
                """
                memory: {fork: %s, dma: %s}
                processes:
                  p: {node: server, steps: [{map: b, size: %s}, {write: b}, {register: b}, %s, {put: b, to: client}]}
                """
                    .formatted(fork, cell.column(), size, cell.row())));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("transferCells")
  void aChangeDuringATransferEndsSo(Cell cell) {
    for (String fork : FORKS) {
      assertOutcome(
          cell,
          fork,
          Lab.of(
              """
              memory: {fork: %s, dma: %s}
              processes:
                p:
                  node: server
                  threads:
                    reader: {steps: [{map: b, size: 8KiB}, {start: other}, {get: b, from: client}]}
                    other: {steps: [%s]}
              """
                      .formatted(fork, cell.column(), cell.row())
                  + childFor(cell)));
    }
  }

  @ParameterizedTest
  @MethodSource("cacheCells")
  void aCacheEndsSo(Cell cell) {
    assertOutcome(
        cell,
        "legacy",
        Lab.of(
            """
            memory: {fork: legacy, dma: pin, cache: %s}
            processes:
              p: {node: server, steps: [{map: b, size: 8KiB}, {put: b, to: client}, %s, {put: %s, to: client}]}
            """
                    .formatted(
                        cell.column(), cell.row(), cell.row().replaceFirst(".*write: (\\w)}", "$1"))
                + childFor(cell)));
  }

  @ParameterizedTest
  @MethodSource("cowCells")
  void aWriteFaultEndsSo(Cell cell) {
    Result result = Lab.file("cow-stale-tlb").set("memory.cow=" + cell.row()).result();
    assertThat(result.kinds().stream().map(Names::of).findFirst().orElse("safe"))
        .isEqualTo(cell.text());
  }
}
