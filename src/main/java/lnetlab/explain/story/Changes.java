package lnetlab.explain.story;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Names;
import lnetlab.lnet.LnetFact;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the turns that each node's interfaces, peers and routes take. Router checks and recovery
 * pings repeat for as long as a fault lasts, so a spell of trouble gets one line at each end.
 */
public final class Changes {
  /** Of something that flaps, the first spell and the last are kept. */
  private static final int USUAL_TURNS = 4;

  /** So are two more during which the caller told something, since they may explain that. */
  private static final int MOST_TURNS = 8;

  private record Subject(int node, Class<?> kind, @Nullable Nid nid, @Nullable Net net) {}

  /**
   * @param worst the lowest health of the spell that this begins
   * @param skipped how many turns just before it are left out
   */
  private record Turn(
      long order, int position, long time, LnetFact.Change change, int worst, long skipped) {}

  /** A line, and how many of the caller's own lines came before it. */
  public record Placed(int position, Story.Line line) {}

  private final Scenario scenario;
  private final Map<Subject, List<Turn>> turns = new LinkedHashMap<>();

  /** Where the story is of the state that nodes are left in, a status says more than a health. */
  private final boolean statusFirst;

  private long seen;

  public Changes(Scenario scenario, StorySubject cast) {
    statusFirst = cast.aboutNodes();
    this.scenario = scenario;
  }

  public void add(long time, int node, LnetFact.Change change, int position) {
    Subject subject =
        new Subject(
            node,
            change.getClass(),
            change.subject(),
            change instanceof LnetFact.RouteChanged route ? route.net() : null);
    if ((change.isWell() && !turns.containsKey(subject)) || isAboutItselfAsAPeer(node, change)) {
      return;
    }
    List<Turn> known = turns.computeIfAbsent(subject, unused -> new ArrayList<>());
    Turn last = known.isEmpty() ? null : known.get(known.size() - 1);
    int health = change instanceof LnetFact.HealthChanged changed ? changed.value() : 0;
    if (last != null
        && last.change().isWell() == change.isWell()
        && !(change instanceof LnetFact.RoutingChanged)) {
      known.set(
          known.size() - 1,
          new Turn(
              last.order(),
              last.position(),
              last.time(),
              last.change(),
              Math.min(last.worst(), health),
              last.skipped()));
      return;
    }
    long skipped = makeRoom(known);
    known.add(new Turn(seen++, position, time, change, health, skipped));
  }

  /**
   * Drops the last spell if a new one is to replace it, and says how many turns are then missing.
   */
  private static long makeRoom(List<Turn> known) {
    int size = known.size();
    if (size < USUAL_TURNS || size % 2 != 0) {
      return 0;
    }
    Turn begin = known.get(size - 2);
    if (size < MOST_TURNS && begin.position() != known.get(size - 1).position()) {
      return 0;
    }
    known.subList(size - 2, size).clear();
    return begin.skipped() + 2;
  }

  /**
   * What these nodes saw of themselves, of each other and of their routes, in order of time. With
   * too many, those that say least about where messages go are left out.
   */
  public List<Placed> among(Set<Integer> nodes, int most) {
    record Told(Subject subject, Turn turn, int rank) {}
    LnetWords words = new LnetWords(scenario);
    return turns.entrySet().stream()
        .filter(entry -> nodes.contains(entry.getKey().node()))
        .flatMap(
            entry ->
                entry.getValue().stream()
                    .map(turn -> new Told(entry.getKey(), turn, rank(entry.getKey(), nodes))))
        .sorted(Comparator.comparingInt(Told::rank))
        .limit(most)
        .sorted(Comparator.comparingLong(told -> told.turn().order()))
        .map(
            told ->
                new Placed(
                    told.turn().position(),
                    new Story.Line(
                        told.turn().time(),
                        told.subject().node(),
                        words.ofChange(told.turn().change())
                            + decline(told.turn())
                            + gap(told.turn()))))
        .toList();
  }

  /** A node that pings its own interface keeps a peer entry for it. */
  private boolean isAboutItselfAsAPeer(int node, LnetFact.Change change) {
    return ((change instanceof LnetFact.StatusChanged status && !status.local())
            || (change instanceof LnetFact.HealthChanged health && !health.local()))
        && scenario.nodes().nids(node).contains(change.subject());
  }

  private int rank(Subject subject, Set<Integer> nodes) {
    Nid nid = subject.nid();
    InterfaceId owner = nid == null ? InterfaceId.NOWHERE : scenario.nodes().directory().find(nid);
    boolean aside = subject.net() == null && owner.exists() && !nodes.contains(owner.node());
    boolean status = subject.kind() == LnetFact.StatusChanged.class;
    boolean health = subject.kind() == LnetFact.HealthChanged.class;
    int detail = !status && !health ? 0 : status == statusFirst ? 1 : 2;
    return (aside ? 3 : 0) + detail;
  }

  private static String decline(Turn turn) {
    return turn.change() instanceof LnetFact.HealthChanged first && turn.worst() < first.value()
        ? ", and later to " + turn.worst()
        : "";
  }

  private static String gap(Turn turn) {
    return turn.skipped() == 0
        ? ""
        : " (" + Names.count(turn.skipped(), "turn") + " before this are left out)";
  }
}
