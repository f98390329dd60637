package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import lnetlab.app.workload.Parts;
import lnetlab.io.Names;
import lnetlab.lnd.Header;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.MemorySettings.Mapping;
import lnetlab.scenario.spec.StepSpec;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/**
 * Gives a node's regions their addresses, and cuts its pages into the spans that steps tell apart.
 */
final class MemoryLayout {
  private static final int MAX_SPANS = 8_192;

  /** Up to this size, each page is a span, and so has faults and flushes of its own. */
  private static final int PAGE_BY_PAGE = Header.MAX_SIZE;

  private static final class Draft {
    final StepSpec.Map step;
    final Place place;
    final long size;

    /** The region that first had its address. */
    Draft first = this;

    /** The largest size that is ever mapped at its address. */
    long room;

    boolean registered;
    int pageSize = MemoryPlan.PAGE_SIZE;
    int firstPage;
    int offset;
    int slot;
    int firstCell;

    Draft(StepSpec.Map step, Place place) {
      this.step = step;
      this.place = place;
      size = Math.max(1, requireNonNullElse(step.size(), (long) MemoryPlan.PAGE_SIZE));
      room = size;
    }

    /** The page after this many bytes from its start. */
    int endAfter(long bytes) {
      return first.firstPage + (int) ((first.offset + bytes - 1) / first.pageSize) + 1;
    }
  }

  private final Mapping usual;
  private final Map<String, Draft> drafts = new LinkedHashMap<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<String, Set<Integer>> namedPages = new HashMap<>();
  private final Set<String> registered = new HashSet<>();
  private final Set<String> transferred = new HashSet<>();
  private final List<MemoryPlan.Region> regions = new ArrayList<>();
  private final List<MemoryPlan.Span> spans = new ArrayList<>();
  private int[] starts = {0};

  MemoryLayout(Mapping usual) {
    this.usual = usual;
  }

  /** Notes what a step means for the layout. */
  void survey(StepSpec.OnRegion step, Place place) {
    String name = step.region();
    if (step instanceof StepSpec.Map map) {
      add(map, place);
    } else if (step instanceof StepSpec.OnPages pages && pages.page() != null) {
      namedPages.computeIfAbsent(name, unused -> new HashSet<>()).add(pages.page());
    } else if (step instanceof StepSpec.Transfer) {
      transferred.add(name);
      registered.add(name);
    } else if (step instanceof StepSpec.Register) {
      registered.add(name);
    }
  }

  private void add(StepSpec.Map step, Place place) {
    place.exclusive("reuse", step.reuse(), "beside", step.beside());
    Draft draft = new Draft(step, place);
    Draft earlier = drafts.get(step.region());
    if (earlier == null && drafts.size() == MAX_SPANS) {
      place.problem("a node has at most " + Names.count(MAX_SPANS, "region"));
    } else if (earlier == null) {
      numbers.put(step.region(), drafts.size());
      drafts.put(step.region(), draft);
    } else if (!step.region().equals(step.reuse())) {
      place.problem(Names.quote(step.region()) + " is mapped twice");
    } else if ((step.size() != null && draft.size != earlier.size) || !keepsKindOf(step, earlier)) {
      place.problem(
          "a region that is mapped again stays as it was; for another size, give it another name");
    }
  }

  private boolean keepsKindOf(StepSpec.Map step, Draft first) {
    return (step.huge() == null || step.huge() == Objects.equals(first.step.huge(), true))
        && (step.mapping() == null
            || step.mapping() == requireNonNullElse(first.step.mapping(), usual));
  }

  /** Lays out all that was surveyed. */
  void finish(Place top) {
    drafts.values().forEach(this::findFirst);
    List<Draft> firsts =
        drafts.values().stream().filter(draft -> draft.first.equals(draft)).toList();
    Draft before = null;
    for (Draft draft : firsts) {
      position(draft, before);
      before = draft;
    }
    SortedSet<Integer> cuts = new TreeSet<>(Set.of(0));
    for (Draft draft : drafts.values()) {
      cut(draft, cuts);
      if (cuts.size() > MAX_SPANS + 1) {
        top.problem(
            "a node's steps may tell apart at most "
                + Names.count(MAX_SPANS, "run")
                + " of pages, and each page of a region of up to 1MiB is one");
        cuts = new TreeSet<>(Set.of(0, requireNonNull(before).endAfter(before.room)));
        break;
      }
    }
    starts = cuts.stream().mapToInt(Integer::intValue).toArray();
    for (int i = 0; i + 1 < starts.length; i++) {
      spans.add(
          new MemoryPlan.Span(starts[i], starts[i + 1] - starts[i], Mapping.PRIVATE, false, 1));
    }
    int cells = 0;
    for (Draft draft : firsts) {
      draft.firstCell = cells;
      cells += paint(draft);
    }
    drafts.values().forEach(draft -> regions.add(regionOf(draft)));
  }

  private void findFirst(Draft draft) {
    Draft first = draft;
    for (int hops = 0; first.step.reuse() != null; hops++) {
      Draft next = drafts.get(first.step.reuse());
      if (next == null || hops > drafts.size()) {
        draft
            .place
            .get("reuse")
            .problem(
                next == null
                    ? Names.unknown("region", first.step.reuse(), drafts.keySet())
                    : "it must lead to a region that has an address of its own");
        return;
      }
      first = next;
    }
    draft.first = first;
    first.room = Math.max(first.room, draft.size);
    first.registered |= registered.contains(draft.step.region());
    if (!keepsKindOf(draft.step, first)) {
      draft.place.problem(
          "it has the 'huge' and the 'mapping' of "
              + Names.quote(first.step.region())
              + ", whose address it takes");
    }
  }

  /** A region starts on a page of its own, unless it is to lie beside the one before it. */
  private void position(Draft draft, @Nullable Draft before) {
    boolean huge = Objects.equals(draft.step.huge(), true);
    draft.pageSize = huge ? MemoryPlan.HUGE_PAGE_SIZE : MemoryPlan.PAGE_SIZE;
    draft.firstPage = before == null ? 0 : before.endAfter(before.room);
    if (draft.step.beside() != null) {
      placeBeside(draft, before);
    }
    if (draft.firstPage + draft.room / draft.pageSize + 2 > Integer.MAX_VALUE) {
      draft.place.problem("a node has at most " + Names.count(Integer.MAX_VALUE, "page"));
      draft.firstPage = 0;
    }
  }

  private void placeBeside(Draft draft, @Nullable Draft before) {
    Place place = draft.place.get("beside");
    if (before == null || !before.step.region().equals(draft.step.beside())) {
      place.problem("it must name the region that is mapped just before, at an address of its own");
    } else if (before.room > before.size) {
      place.problem(
          "a larger region reuses the address of "
              + Names.quote(before.step.region())
              + ", and would lie over this one");
    } else if (draft.step.huge() != null && draft.pageSize != before.pageSize) {
      place.problem("a region has the size of page that its neighbour has; leave out 'huge'");
    } else {
      long end = before.offset + before.size;
      draft.pageSize = before.pageSize;
      draft.firstPage = before.firstPage + (int) (end / before.pageSize);
      draft.offset = (int) (end % before.pageSize);
      draft.slot =
          draft.offset == 0 ? 0 : draft.firstPage == before.firstPage ? before.slot + 1 : 1;
    }
  }

  private void cut(Draft draft, Set<Integer> cuts) {
    int start = draft.first.firstPage;
    int end = draft.endAfter(draft.size);
    cuts.addAll(List.of(start, end));
    for (int page = start; draft.size <= PAGE_BY_PAGE && page < end; page++) {
      cuts.add(page);
    }
    for (int page : namedPages.getOrDefault(draft.step.region(), Set.of())) {
      if (page < end - start) {
        cuts.addAll(List.of(start + page, start + page + 1));
      }
    }
    if (transferred.contains(draft.step.region()) && draft.size <= Parts.MAX_TRANSFER) {
      for (long sent = Header.MAX_SIZE; sent < draft.size; sent += Header.MAX_SIZE) {
        cuts.addAll(List.of(draft.endAfter(sent), draft.endAfter(sent + 1) - 1));
      }
    }
  }

  /** Gives the region's spans its mapping, and tells how many they are. */
  private int paint(Draft draft) {
    // The dontfork setting is ibv_fork_init, which marks only what is registered.
    boolean byLibrary = draft.step.mapping() == null && usual == Mapping.DONTFORK;
    Mapping mapping =
        byLibrary && !draft.registered
            ? Mapping.PRIVATE
            : requireNonNullElse(draft.step.mapping(), usual);
    int first = spanAt(draft.firstPage);
    int last = spanAt(draft.endAfter(draft.room) - 1);
    for (int span = first; span <= last; span++) {
      MemoryPlan.Span old = spans.get(span);
      boolean wins =
          mapping != Mapping.PRIVATE && !(byLibrary && old.mapping() == Mapping.DONTFORK);
      spans.set(
          span,
          new MemoryPlan.Span(
              old.firstPage(),
              old.pages(),
              wins ? mapping : old.mapping(),
              wins ? byLibrary : old.whileRegistered(),
              span == first ? draft.slot + 1 : 1));
    }
    return last - first + 1;
  }

  private MemoryPlan.Region regionOf(Draft draft) {
    Draft first = draft.first;
    int end = draft.endAfter(draft.size);
    return new MemoryPlan.Region(
        draft.step.region(),
        draft.size,
        first.pageSize,
        first.offset,
        first.firstPage,
        end - first.firstPage,
        spanAt(first.firstPage),
        spanAt(end - 1) - spanAt(first.firstPage) + 1,
        first.firstCell,
        first.slot);
  }

  int spanAt(int page) {
    int found = Arrays.binarySearch(starts, page);
    return Math.min(found >= 0 ? found : -found - 2, spans.size() - 1);
  }

  boolean has(String name) {
    return numbers.containsKey(name);
  }

  int numberOf(String name) {
    Integer number = numbers.get(name);
    if (number == null) {
      throw new IllegalArgumentException(Names.unknown("region", name, drafts.keySet()));
    }
    return number;
  }

  /** False if its size was refused, so that nothing can be said of its pages. */
  boolean hasKnownSize(String name) {
    Draft draft = requireNonNull(drafts.get(name));
    return !draft.place.has("size", null) && !draft.place.has("huge", null);
  }

  List<MemoryPlan.Region> regions() {
    return regions;
  }

  List<MemoryPlan.Span> spans() {
    return spans;
  }
}
