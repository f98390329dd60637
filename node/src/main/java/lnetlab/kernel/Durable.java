package lnetlab.kernel;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.core.state.State;
import lnetlab.net.Body;

/**
 * What outlives a power-off: each stream's position, each fault's tally, and the files that
 * commands wrote. An engine keeps them outside the node. Their places interleave, so that a live
 * run can add to either list.
 */
public final class Durable implements State {
  public static final int PROCESSES_STARTED = 0;

  /** The value of {@code fail_loc}, its count of hits, and how often it has drawn lots. */
  public static final int FAIL_LOC = 1;

  public static final int FAIL_LOC_HITS = 2;
  public static final int FAIL_LOC_DRAWS = 3;

  /** A file on the node's disk. */
  public record File(String name, Body content) {}

  /** All of it, as a value that can be sent. */
  public record Saved(long[] values, List<File> files) {
    public static final Saved NOTHING = new Saved(new long[0], List.of());
  }

  private long[] values;
  private List<File> files;

  public Durable(Saved saved) {
    values = saved.values().clone();
    files = saved.files();
  }

  public Optional<Body> read(String name) {
    return files.stream().filter(file -> file.name().equals(name)).map(File::content).findFirst();
  }

  public void write(String name, Body content) {
    files =
        Stream.concat(
                files.stream().filter(file -> !file.name().equals(name)),
                Stream.of(new File(name, content)))
            .toList();
  }

  public static int streamPosition(int stream) {
    return 3 * stream + 4;
  }

  public static int streamNextDue(int stream) {
    return 3 * stream + 5;
  }

  public static int faultTally(int fault) {
    return 3 * fault + 6;
  }

  public long get(int place) {
    return place < values.length ? values[place] : 0;
  }

  public void set(int place, long value) {
    if (place >= values.length) {
      values = Arrays.copyOf(values, Math.max(place + 1, 2 * values.length));
    }
    values[place] = value;
  }

  public Saved saved() {
    return new Saved(values.clone(), files);
  }
}
