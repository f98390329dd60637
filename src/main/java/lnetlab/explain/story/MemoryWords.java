package lnetlab.explain.story;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import lnetlab.check.Frames;
import lnetlab.check.Runs;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.StepKind;
import lnetlab.scenario.plan.OpTable;
import org.jspecify.annotations.Nullable;

/** Puts the facts about one node's memory into words. Pages that share a fate share a line. */
public final class MemoryWords {
  /** A line, which later facts may add pages to. */
  private static final class Line {
    private final Function<Line, String> words;
    private final Runs pages = new Runs();
    private final Runs frames = new Runs();
    private final Runs copies = new Runs();
    private int facts;

    private Line(Function<Line, String> words) {
      this.words = words;
    }
  }

  private record Page(int process, int page) {}

  /** What the lines of one thread's or the NIC's access have in common. */
  private record Touch(String who, int region, boolean write, int value, boolean stale) {}

  private final MemoryPlan plan;
  private final OpTable ops;
  private final List<Line> lines = new ArrayList<>();

  /** The lines of what is going on now, each with its index. */
  private final Map<Object, Integer> open = new HashMap<>();

  /** The frames of entries that are cleared, and may come back with a copy. */
  private final Map<Page, Integer> cleared = new HashMap<>();

  public MemoryWords(MemoryPlan plan, OpTable ops) {
    this.plan = plan;
    this.ops = ops;
  }

  public String text(int index) {
    return lines.get(index).words.apply(lines.get(index));
  }

  /** The index of the line that tells the fact, which may be an earlier one; or -1 for none. */
  public int add(MemoryFact fact) {
    if (fact instanceof MemoryFact.Accessed access) {
      return add(access);
    } else if (fact instanceof MemoryFact.EntryChanged change) {
      return add(change);
    } else if (fact instanceof MemoryFact.DeviceAccessed access) {
      return add(access);
    } else if (fact instanceof MemoryFact.Stepped step) {
      return add(step);
    } else if (fact instanceof MemoryFact.MigrationRefused stay) {
      return extend(
          stay.getClass(),
          stay.page(),
          stay.morePages(),
          line ->
              "the NIC holds "
                  + line.frames.asFrames()
                  + ", so "
                  + where(stay.region(), line.pages)
                  + " cannot move",
          (frames, copies) -> frames.add(stay.frame()));
    } else if (fact instanceof MemoryFact.DeviceRefused refused) {
      return repeat(
          "the NIC cannot use "
              + region(refused.region())
              + ", which is "
              + Frames.why(refused.why()),
          "");
    } else if (fact instanceof MemoryFact.Freed freed) {
      cleared
          .keySet()
          .removeIf(
              each ->
                  each.process() == freed.process()
                      && each.page() >= freed.page()
                      && each.page() <= freed.page() + freed.morePages());
    }
    String text = wordsOf(fact);
    return text == null ? -1 : single(text);
  }

  private @Nullable String wordsOf(MemoryFact fact) {
    if (fact instanceof MemoryFact.Forked fork) {
      return plan.processes().get(fork.parent()) + " forks " + plan.processes().get(fork.child());
    } else if (fact instanceof MemoryFact.Segfaulted fault) {
      return thread(fault.thread()) + " touches " + region(fault.region()) + " and segfaults";
    } else if (fact instanceof MemoryFact.Forbidden fault) {
      return thread(fault.thread())
          + " touches "
          + region(fault.region())
          + ", which is "
          + Frames.why(fault.why())
          + ", and segfaults";
    } else if (fact instanceof MemoryFact.CacheHit hit) {
      return thread(hit.thread())
          + " finds the registration of "
          + region(hit.cached())
          + " in the cache"
          + (hit.cached() == hit.region() ? "" : ", and uses it for " + region(hit.region()));
    } else if (fact instanceof MemoryFact.CacheEvicted evicted) {
      return "the notifier takes the registration of "
          + region(evicted.region())
          + " out of the cache";
    }
    return fact instanceof MemoryFact.RegionChanged change
        ? thread(change.thread()) + " " + wordsOf(change)
        : null;
  }

  private String wordsOf(MemoryFact.RegionChanged change) {
    String what =
        change.morePages() + 1 == plan.regions().get(change.region()).pages()
            ? region(change.region())
            : where(
                change.region(), new Runs().add(change.page(), change.page() + change.morePages()));
    return switch (change.step()) {
      case MAP -> "maps " + what + " at an address that it has unmapped";
      case UNMAP -> "unmaps " + what;
      case DISCARD -> "discards " + what;
      case MIGRATE -> "asks the kernel to migrate " + what;
      case PROTECT -> "makes " + what + (change.writable() ? " writable" : " read-only");
      default ->
          "deregisters "
              + what
              + (plan.settings().caches() ? ", but the cache keeps the registration" : "");
    };
  }

  private int add(MemoryFact.Accessed access) {
    Touch touch =
        new Touch(
            thread(access.thread()),
            access.region(),
            access.write(),
            access.value(),
            access.frame() != access.tableFrame());
    open.keySet().retainAll(List.of(touch));
    return extend(
        touch,
        access.page(),
        access.morePages(),
        line ->
            touch.who()
                + (touch.write() ? " writes " : " reads ")
                + Frames.value(touch.value(), ops)
                + (touch.write() ? " to " : " from ")
                + where(touch.region(), line.pages)
                + ", in "
                + line.frames.asFrames()
                + (touch.stale() ? ", through an old TLB entry" : ""),
        (frames, copies) -> frames.add(access.frame()));
  }

  private int add(MemoryFact.EntryChanged change) {
    Page page = new Page(change.process(), change.page());
    if (change.frame() < 0) {
      cleared.put(page, change.oldFrame());
      return -1;
    }
    Integer before = cleared.remove(page);
    int old = before == null ? change.oldFrame() : before;
    if (old < 0 || old == change.frame()) {
      return -1;
    }
    return extend(
        List.of(change.process(), change.writable()),
        change.page(),
        change.morePages(),
        line ->
            plan.processes().get(change.process())
                + "'s "
                + line.pages.asPages()
                + (line.pages.isOne() ? " moves from " : " move from ")
                + line.frames.asFrames()
                + (line.pages.isOne() ? " to its copy " : " to their copies ")
                + line.copies.asFrames()
                + (change.writable() ? ", writable" : ", read-only"),
        (frames, copies) -> {
          frames.add(old);
          copies.add(change.frame());
        });
  }

  /** The messages of one transfer share a line. */
  private int add(MemoryFact.DeviceAccessed access) {
    Touch touch =
        new Touch("the NIC", access.region(), access.write(), access.op().stream(), false);
    open.keySet().retainAll(List.of(touch));
    return extend(
        touch,
        access.part(),
        0,
        line ->
            touch.who()
                + (touch.write() ? " writes " : " reads ")
                + region(touch.region())
                + " in "
                + line.frames.asFrames(),
        (frames, copies) -> access.pages().forEach(page -> frames.add(page.nicFrame())));
  }

  private int add(MemoryFact.Stepped step) {
    if (step.step() == StepKind.FLUSH) {
      return repeat("cpu" + step.actor() + " flushes its TLB entry", ", %s times");
    }
    String thread = thread(step.actor());
    return switch (step.step()) {
      case REGISTER -> single(thread + " registers its buffer");
      case LOCK -> single(thread + " takes the lock");
      case UNLOCK -> single(thread + " gives the lock back");
      case COPY ->
          repeat(thread + " takes a write fault, and the kernel copies the page", ", %s times");
      case POPULATE ->
          repeat(thread + " takes a fault, and the kernel fills the discarded page", ", %s times");
      case EXIT -> single(thread + " exits");
      case EXEC -> single(thread + " calls exec, and loses all its memory");
      default -> -1;
    };
  }

  /** A line that nothing is added to, and that ends the open ones. */
  private int single(String text) {
    open.clear();
    lines.add(new Line(unused -> text));
    return lines.size() - 1;
  }

  private int repeat(String text, String times) {
    int index = openLine(text, line -> text + (line.facts > 1 ? times.formatted(line.facts) : ""));
    lines.get(index).facts++;
    return index;
  }

  /** Pages join an open line only in rising order, so that a second access gets its own. */
  private int extend(
      Object key,
      int page,
      int morePages,
      Function<Line, String> words,
      BiConsumer<Runs, Runs> frames) {
    Integer known = open.get(key);
    if (known != null && lines.get(known).pages.last() >= page) {
      open.remove(key);
    }
    int index = openLine(key, words);
    Line line = lines.get(index);
    line.pages.add(page, page + morePages);
    frames.accept(line.frames, line.copies);
    return index;
  }

  private int openLine(Object key, Function<Line, String> words) {
    if (!(key instanceof Touch)) {
      open.keySet().removeIf(Touch.class::isInstance);
    }
    if (!open.containsKey(key)) {
      open.put(key, lines.size());
      lines.add(new Line(words));
    }
    return requireNonNull(open.get(key));
  }

  private String where(int region, Runs pages) {
    return region(region) + (plan.regions().get(region).pages() > 1 ? " " + pages.asPages() : "");
  }

  private String region(int number) {
    return plan.regions().get(number).name();
  }

  private String thread(int number) {
    return plan.threads().get(number).name();
  }
}
