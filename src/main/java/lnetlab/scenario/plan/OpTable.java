package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.OpId;
import lnetlab.core.address.OpSelector;
import lnetlab.io.Names;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** A scenario's operations: what each id is called, and what each name selects. */
public final class OpTable {
  /**
   * A workload entry, or a thread's PUT or GET. It has one stream for each pair of nodes.
   *
   * @param repeated whether its operations are numbered, and count only in the totals
   */
  public record Entry(String id, int firstStream, int streams, int count, boolean repeated) {}

  /** A stream, and the node that starts its operations. */
  public record Source(Entry entry, int initiator, StreamPlan plan) {}

  private static final Pattern NUMBERED = Pattern.compile("(.*)#(\\d{1,9})");

  private final NodeTable nodes;
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final List<Source> sources = new ArrayList<>();
  private final List<String> files = new ArrayList<>();
  private final Map<String, Integer> fileNumbers = new HashMap<>();

  private final Map<Integer, List<Integer>> partners = new HashMap<>();

  public OpTable(NodeTable nodes) {
    this.nodes = nodes;
  }

  /** Starts an entry, whose streams must follow. One with no id is named after its kind. */
  Entry addEntry(
      @Nullable String id, Place place, OpKind kind, int streams, int count, boolean repeated) {
    String fallback = Names.of(kind);
    for (int n = Math.max(2, entries.size()); entries.containsKey(fallback); n++) {
      fallback = Names.of(kind) + "-" + n;
    }
    Entry entry =
        new Entry(requireNonNullElse(id, fallback), sources.size(), streams, count, repeated);
    if (entries.putIfAbsent(entry.id(), entry) != null) {
      place.problem("another operation already has the id " + Names.quote(entry.id()));
    }
    return entry;
  }

  void addStream(Entry entry, int initiator, StreamPlan plan) {
    sources.add(new Source(entry, initiator, plan));
  }

  int fileNumber(String name) {
    return fileNumbers.computeIfAbsent(
        name,
        unused -> {
          files.add(name);
          return files.size() - 1;
        });
  }

  void addPartners(int server, int[] others) {
    partners.merge(
        server,
        IntStream.concat(IntStream.of(server), IntStream.of(others)).boxed().distinct().toList(),
        (old, more) -> Stream.concat(old.stream(), more.stream()).distinct().toList());
  }

  /** Its target or, for file I/O, every server that may have that, the first one first. */
  public List<Integer> serversOf(StreamPlan stream) {
    List<Integer> alone = List.of(stream.target());
    return stream.file() == null ? alone : partners.getOrDefault(stream.target(), alone);
  }

  public String fileName(int file) {
    return files.get(file);
  }

  public List<Source> sources() {
    return Collections.unmodifiableList(sources);
  }

  public Source sourceOf(OpId op) {
    return sources.get(op.stream());
  }

  /** How many operations there are. Where some go on for a time, it is the least. */
  public long total() {
    return sources.stream().mapToLong(source -> source.plan().leastCount()).sum();
  }

  /** Whether only a run can tell how many there are. */
  public boolean isOpenEnded() {
    return sources.stream().anyMatch(source -> source.plan().lasting() > 0);
  }

  public boolean areAtMost(long count) {
    return !isOpenEnded() && total() <= count;
  }

  /** Such as {@code 30 operations}. */
  public String counted() {
    return (isOpenEnded() ? "at least " : "") + Names.count(total(), "operation");
  }

  /** Such as {@code first}, {@code load#7}, or between groups {@code load/server/client-3#7}. */
  public String name(OpId op) {
    if (op.isNone()) {
      return "no operation";
    }
    Source source = sourceOf(op);
    return streamName(source.entry(), source.initiator(), source.plan().target())
        + (source.entry().repeated() ? "#" + op.ordinal() : "");
  }

  String streamName(Entry entry, int from, int to) {
    return entry.streams() == 1
        ? entry.id()
        : entry.id() + "/" + nodes.name(from) + "/" + nodes.name(to);
  }

  /** What a name selects. Without a pair it selects every pair, and without a number every one. */
  public OpSelector select(String name) {
    Matcher numbered = NUMBERED.matcher(name);
    String stream = numbered.matches() ? numbered.group(1) : name;
    int ordinal = numbered.matches() ? Integer.parseInt(numbered.group(2)) : 0;
    Entry entry = entries.get(stream);
    OpSelector selector =
        entry != null ? new OpSelector(entry.firstStream(), entry.streams(), ordinal) : null;
    for (int i = 0; selector == null && stream.contains("/") && i < sources.size(); i++) {
      Source source = sources.get(i);
      if (stream.startsWith(source.entry().id())
          && streamName(source.entry(), source.initiator(), source.plan().target())
              .equals(stream)) {
        entry = source.entry();
        selector = new OpSelector(i, 1, ordinal);
      }
    }
    if (entry == null || selector == null) {
      throw new IllegalArgumentException(Names.unknown("operation", stream, entries.keySet()));
    }
    if (numbered.matches() && (ordinal < 1 || ordinal > entry.count())) {
      throw new IllegalArgumentException(
          Names.quote(stream) + " has operations #1 to #" + entry.count());
    }
    return selector;
  }

  /** With no name, it is every operation. */
  public OpSelector read(@Nullable String name, Place place) {
    return place.check(name, this::select).orElse(OpSelector.ANY);
  }
}
