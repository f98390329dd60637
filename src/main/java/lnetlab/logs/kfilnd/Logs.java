package lnetlab.logs.kfilnd;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import lnetlab.core.address.Nid;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.logs.LineReader;
import lnetlab.logs.LineSorter;
import lnetlab.logs.LogLine;
import lnetlab.logs.LogPrefix;
import lnetlab.logs.Timestamps;

/** Takes any number of logs, and then gives their kfilnd statements in time order. */
public final class Logs implements AutoCloseable {
  private static final long SORT_MEMORY = 64L << 20;

  private final Map<Nid, Long> skews;
  private final LineSorter sorter;
  private final StatementParser parser = new StatementParser();
  private final Set<Nid> skewed = new HashSet<>();
  private final Set<Timestamps.Clock> clocks = EnumSet.noneOf(Timestamps.Clock.class);

  /** Each kind of warning is given once, with its first place. */
  private final Map<String, String> warnings = new LinkedHashMap<>();

  private long lines;
  private long used;

  /** {@code skews} has how far each node's clock is ahead, in nanoseconds. */
  public Logs(Map<Nid, Long> skews) {
    this(skews, SORT_MEMORY);
  }

  public Logs(Map<Nid, Long> skews, long sortMemory) {
    this.skews = skews;
    sorter = new LineSorter(sortMemory);
  }

  public void read(Path file) {
    String name = Names.printable(file.toString());
    try (InputStream in = Files.newInputStream(file)) {
      read(name, in);
    } catch (IOException failure) {
      throw unreadable(name, failure);
    }
  }

  /** Throws {@link BadInput} for what is not a text log, or has nothing from kfilnd. */
  public void read(String file, InputStream in) {
    long linesBefore = lines;
    long usedBefore = used;
    try {
      readLines(file, new LineReader(file, in));
    } catch (EOFException cutShort) {
      if (used == usedBefore) {
        throw new BadInput(
            file + ": the gzip data is cut short before any kfilnd line; copy it again");
      }
      warnings.put(file, file + ": the gzip data is cut short, so only its beginning was read");
    } catch (IOException failure) {
      throw unreadable(file, failure);
    }
    if (used == usedBefore) {
      throw new BadInput(
          file
              + ": no kfilnd lines among its "
              + Names.count(lines - linesBefore, "line")
              + ". On each node, turn on network debugging with 'lctl set_param debug=+net',"
              + " let the problem happen again, and save the log with 'lctl dk FILE'.");
    }
  }

  private void readLines(String file, LineReader reader) throws IOException {
    Timestamps timestamps = new Timestamps();
    // A line that names no node, such as LBUG, is from the node of the line before.
    long skew = 0;
    for (String text = reader.next(); text != null; text = reader.next()) {
      lines++;
      LogPrefix envelope = LogPrefix.open(text);
      if (envelope == null) {
        continue;
      }
      if (!envelope.isKfilnd()) {
        String traffic = Topology.unmodelledIn(envelope);
        if (traffic != null) {
          warn(
              file,
              reader,
              "this is "
                  + traffic
                  + " traffic, which is not modelled; the replay has only the direct kfilnd hop");
        }
        continue;
      }
      Statement statement = parser.parse(envelope);
      if (statement == null) {
        warn(
            file,
            reader,
            "this kfilnd line is cut short or garbled; it and any like it were skipped");
        continue;
      }
      Statement.Subject subject = statement.subject();
      if (subject != null) {
        skew = skewOf(subject.local());
        if (skews.containsKey(subject.local())) {
          skewed.add(subject.local());
        }
      }
      used++;
      sorter.add(
          new LogLine(timestamps.read(envelope.prefix()) - skew, file, reader.number(), text));
      clocks.add(timestamps.clock());
    }
  }

  private void warn(String file, LineReader reader, String what) {
    warnings.computeIfAbsent(what, unused -> file + ":" + reader.number() + ": " + what);
  }

  private static BadInput unreadable(String file, IOException failure) {
    return new BadInput(file + ": cannot read it: " + BadInput.reason(failure));
  }

  /** A line that two overlapping files both have is given once. */
  public void inOrder(BiConsumer<LogLine, Statement> sink) {
    Map<String, LogLine> ofThisInstant = new HashMap<>();
    sorter.drain(
        line -> {
          if (!ofThisInstant.isEmpty() && isOver(ofThisInstant, line)) {
            ofThisInstant.clear();
          }
          LogLine twin = ofThisInstant.putIfAbsent(line.text(), line);
          if (twin == null || (twin.file().equals(line.file()) && twin.number() != line.number())) {
            sink.accept(
                line, requireNonNull(parser.parse(requireNonNull(LogPrefix.open(line.text())))));
          }
        });
  }

  /** The limit on size is for logs with no times, which are all one instant. */
  private static boolean isOver(Map<String, LogLine> instant, LogLine next) {
    return instant.size() > 1_000 || instant.values().iterator().next().time() != next.time();
  }

  /** How far the user said that this node's clock is ahead. */
  public long skewOf(Nid node) {
    return skews.getOrDefault(node, 0L);
  }

  public long lines() {
    return lines;
  }

  /** How many lines were not kfilnd's, or could not be read. */
  public long skipped() {
    return lines - used;
  }

  /** Whether every line has a fine time on one kind of clock. */
  public boolean hasExactTimes() {
    return clocks.equals(Set.of(Timestamps.Clock.EPOCH))
        || clocks.equals(Set.of(Timestamps.Clock.UPTIME));
  }

  public List<String> warnings() {
    List<String> all = new ArrayList<>(warnings.values());
    if (!hasExactTimes()) {
      all.add(
          "some lines have no time, whole seconds only, or another kind of clock, so their order across nodes is uncertain");
    }
    skews.keySet().stream()
        .filter(nid -> !skewed.contains(nid))
        .forEach(nid -> all.add("--skew names " + nid + ", which logged no transaction"));
    return all;
  }

  @Override
  public void close() {
    sorter.close();
  }
}
