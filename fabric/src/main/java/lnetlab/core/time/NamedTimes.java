package lnetlab.core.time;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The times that a scenario names, by number. A fixed time is known from the start, and a trigger's
 * once its event has happened.
 *
 * <p>A trigger resolves to at least one least latency after its event. So it makes no difference
 * whether a part learns of it at once, as on sim, or with the next window, as on the cluster.
 *
 * @param pages the times in pages, so that one more known named time copies only its own page
 */
public record NamedTimes(long[][] pages) {
  /** The number of a named time that never comes. */
  public static final int NONE = -1;

  public static final NamedTimes EMPTY = new NamedTimes(new long[0][]);

  private static final int PAGE = 256;
  private static final long[] NO_TIMES = {};

  public static NamedTimes of(long... times) {
    long[][] pages = new long[(times.length + PAGE - 1) / PAGE][];
    Arrays.setAll(
        pages,
        page -> Arrays.copyOfRange(times, page * PAGE, Math.min(times.length, (page + 1) * PAGE)));
    return new NamedTimes(pages);
  }

  /** The named time's time, or {@link Time#NEVER} while it is unknown. */
  public long timeOf(int slot) {
    if (slot < 0) {
      return Time.NEVER;
    }
    long[] page = page(slot / PAGE);
    return slot % PAGE < page.length ? page[slot % PAGE] : Time.NEVER;
  }

  public boolean isKnown(int slot) {
    return timeOf(slot) != Time.NEVER;
  }

  /** The latest time that is known, or 0. */
  public long latest() {
    return Stream.of(pages)
        .flatMapToLong(LongStream::of)
        .filter(time -> time != Time.NEVER)
        .max()
        .orElse(0);
  }

  public NamedTimes with(int slot, long time) {
    long[] old = page(slot / PAGE);
    long[] page = Arrays.copyOf(old, Math.max(old.length, slot % PAGE + 1));
    Arrays.fill(page, old.length, page.length, Time.NEVER);
    page[slot % PAGE] = time;
    long[][] copy = Arrays.copyOf(pages, Math.max(pages.length, slot / PAGE + 1));
    Arrays.fill(copy, pages.length, copy.length, NO_TIMES);
    copy[slot / PAGE] = page;
    return new NamedTimes(copy);
  }

  /** These named times, with the other's time wherever it knows one. */
  public NamedTimes overlaidWith(NamedTimes other) {
    NamedTimes[] result = {this};
    other.forEachNewSince(this, slot -> result[0] = result[0].with(slot, other.timeOf(slot)));
    return result[0];
  }

  /** Names each known named time whose time is not what it was. */
  public void forEachNewSince(NamedTimes earlier, IntConsumer action) {
    for (int page = 0; page < pages.length; page++) {
      long[] times = pages[page];
      long[] old = earlier.page(page);
      for (int i = times == old ? times.length : 0; i < times.length; i++) {
        if (times[i] != Time.NEVER && (i >= old.length || times[i] != old[i])) {
          action.accept(page * PAGE + i);
        }
      }
    }
  }

  private long[] page(int number) {
    return number < pages.length ? pages[number] : NO_TIMES;
  }
}
