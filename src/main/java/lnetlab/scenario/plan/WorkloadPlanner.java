package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.lnd.Header;
import lnetlab.net.Side;
import lnetlab.scenario.spec.Forms;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.Sizes;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Turns {@code workload} into each initiator's streams. */
public final class WorkloadPlanner {
  private static final int MAX_STREAMS = 1_000_000;

  /** {@code nid} is the one that the target is addressed by, if that is not its primary. */
  private record Pair(int from, int to, @Nullable Nid nid) {}

  private final NodeTable nodes;
  private final OpTable ops;
  private final TimePlanner namedTimes;
  private final Map<Integer, List<StreamPlan>> streams = new HashMap<>();
  private final Map<Integer, Integer> partnerOf = new HashMap<>();
  private int entries;

  public WorkloadPlanner(NodeTable nodes, OpTable ops, TimePlanner namedTimes) {
    this.nodes = nodes;
    this.ops = ops;
    this.namedTimes = namedTimes;
  }

  public List<StreamPlan> streamsOf(int node) {
    return List.copyOf(streams.getOrDefault(node, List.of()));
  }

  /**
   * Takes the servers that stand in for each other. Nodes pair up in the order in which they are
   * named.
   */
  public void readPairs(List<List<String>> pairs, Place place) {
    List<Integer> all = new ArrayList<>();
    place.forEach(
        pairs,
        (names, item) -> {
          int[] members = nodes.members(names, item);
          if (members.length > 1 && (members.length % 2 == 1 || all.size() % 2 == 1)) {
            place.reject("a pair is two nodes, like [[oss1, oss2], [oss3, oss4]]");
          }
          IntStream.of(members).forEach(all::add);
        });
    for (int i = 0; i < all.size(); i++) {
      if ((i ^ 1) == all.size()) {
        place.problem(Names.quote(nodes.name(all.get(i))) + " is left with no partner");
      } else if (partnerOf.put(all.get(i), all.get(i ^ 1)) != null) {
        place.problem(Names.quote(nodes.name(all.get(i))) + " is in two pairs");
      }
    }
  }

  /** Takes the next entry. */
  public void read(OperationSpec spec, Place place) {
    OpKind kind = spec.op();
    OperationSpec.Repetition repetition = spec.repetition();
    checkKeys(spec, place);
    int at = namedTimes.read(spec.at(), place.get("at"), TimeSlot.OP_AT.of(entries++), 0);
    long every = requireNonNullElse(repetition.every(), 0L);
    List<Pair> pairs = readPairs(spec, place);
    int count = countOf(spec, pairs.size(), place);
    if (every > Units.MAX_DURATION / count) {
      place
          .get("every")
          .problem("with this count, the operations span more than the limit of 10 years");
    }
    Sizes sizes =
        requireNonNullElse(
            spec.size(),
            Sizes.of(kind == OpKind.PING || kind == OpKind.FSYNC ? 0 : Header.MAX_SIZE));
    checkInitiators(spec, place, pairs);
    OpTable.Entry entry =
        ops.addEntry(
            spec.id(),
            place.get("id"),
            kind,
            pairs.size(),
            count,
            place.has("count", repetition.count()) || place.has("for", repetition.lasting()));
    int[] partners = nodes.members(spec.fileIo().failover(), place.get("failover"));
    for (Pair pair : pairs) {
      int number = ops.sources().size();
      String name = ops.streamName(entry, pair.from(), pair.to());
      StreamPlan.FileTarget file =
          kind.isFileIo()
              ? readFile(spec.fileIo(), place, name, number - entry.firstStream(), count)
              : null;
      if (file != null) {
        ops.addPartners(
            pair.to(),
            IntStream.concat(
                    Stream.ofNullable(partnerOf.get(pair.to())).mapToInt(node -> node),
                    IntStream.of(partners))
                .filter(node -> node != pair.from())
                .toArray());
      }
      StreamPlan stream =
          new StreamPlan(
              number,
              kind,
              pair.to(),
              at,
              requireNonNullElse(repetition.stagger(), 0L)
                  / pairs.size()
                  * (number - entry.firstStream()),
              every > 0 ? 0 : requireNonNullElse(repetition.lasting(), 0L),
              count,
              every,
              requireNonNullElse(repetition.concurrency(), 1),
              sizes.least(),
              sizes.most(),
              name.hashCode(),
              addressing(spec.addressing(), pair),
              file);
      ops.addStream(entry, pair.from(), stream);
      streams.computeIfAbsent(pair.from(), unused -> new ArrayList<>()).add(stream);
    }
  }

  /** Load that lasts for a time has no count but the blocks that a file can hold. */
  private static int countOf(OperationSpec spec, int pairs, Place place) {
    OperationSpec.Repetition repetition = spec.repetition();
    if (repetition.lasting() == null) {
      return requireNonNullElse(repetition.count(), 1);
    }
    if (repetition.every() == null) {
      return OperationSpec.MAX_COUNT / (spec.fileIo().file() == null ? 1 : Math.max(1, pairs));
    }
    long count = (repetition.lasting() - 1) / repetition.every() + 1;
    if (count > OperationSpec.MAX_COUNT) {
      place
          .get("for")
          .problem("this passes the limit of " + Names.count(OperationSpec.MAX_COUNT, "operation"));
    }
    return (int) Math.min(count, OperationSpec.MAX_COUNT);
  }

  private static void checkKeys(OperationSpec spec, Place place) {
    OperationSpec.Addressing addressing = spec.addressing();
    place.exclusive(
        "every", spec.repetition().every(), "concurrency", spec.repetition().concurrency());
    place.exclusive("count", spec.repetition().count(), "for", spec.repetition().lasting());
    place.exclusive("match_bits", addressing.matchBits(), "match", addressing.match());
    Map<String, Object> foreign = new LinkedHashMap<>();
    if (!spec.op().isFileIo()) {
      foreign.putAll(Forms.ofRecord(OperationSpec.FileIo.class).writeKeys(spec.fileIo()));
    }
    if (spec.op().isFileIo() || spec.op() == OpKind.PING) {
      foreign.putAll(
          Document.map(
              "match",
              addressing.match(),
              "ack",
              addressing.ack(),
              "portal",
              addressing.portal(),
              "match_bits",
              addressing.matchBits(),
              "size",
              spec.op() == OpKind.PING ? spec.size() : null));
    }
    if (spec.op() == OpKind.FSYNC) {
      foreign.putAll(
          Document.map(
              "size", spec.size(), "block", spec.fileIo().block(), "mode", spec.fileIo().mode()));
      if (!place.has("file", spec.fileIo().file())) {
        place.lacks("file", "results.dat");
      }
    }
    // If 'op' was rejected, its stand-in says nothing about the other keys.
    if (!place.has("op", null)) {
      foreign
          .keySet()
          .forEach(
              key ->
                  place
                      .get(key)
                      .problem(
                          (spec.op() == OpKind.FSYNC ? "an " : "a ")
                              + Names.of(spec.op())
                              + " has no '"
                              + key
                              + "'; leave it out"));
      if (!spec.op().isFileIo() && spec.size() != null && spec.size().most() > Header.MAX_SIZE) {
        place
            .get("size")
            .problem(
                Names.quote(Units.formatSize(spec.size().most()))
                    + " is more than an LNet message holds; use at most 1MiB");
      }
      if (spec.op() == OpKind.GET && Objects.equals(addressing.ack(), true)) {
        place.get("ack").problem("only a PUT has an ACK");
      }
    }
  }

  private static StreamPlan.Addressing addressing(OperationSpec.Addressing spec, Pair pair) {
    return new StreamPlan.Addressing(
        requireNonNullElse(spec.endpoint(), 0),
        requireNonNullElse(spec.portal(), StreamPlan.Addressing.BULK_PORTAL),
        spec.matchBits(),
        requireNonNullElse(spec.match(), true),
        requireNonNullElse(spec.ack(), false),
        pair.nid(),
        spec.source());
  }

  private List<Pair> readPairs(OperationSpec spec, Place place) {
    int[] from = nodes.members(spec.from(), place.get("from"));
    Side targets = nodes.side(spec.to(), place.get("to"));
    int[] to = nodes.membersOf(targets).toArray();
    Map<Integer, Nid> named = new HashMap<>();
    for (InterfaceId id : targets.interfaces()) {
      if (named.put(id.node(), nodes.directory().nidOf(id)) != null
          || targets.nodes().contains(id.node())) {
        place
            .get("to")
            .problem(
                "it names "
                    + Names.quote(nodes.name(id.node()))
                    + " twice; give each of its NIDs an entry of its own");
      }
    }
    boolean all = spec.repetition().pairing() != OperationSpec.Pairing.ONE_TO_ONE;
    if (from.length == 0 || to.length == 0) {
      return List.of();
    }
    if (!all && from.length != to.length) {
      place
          .get("pairing")
          .problem(
              "one-to-one needs groups of one size, and these have "
                  + from.length
                  + " and "
                  + to.length
                  + " nodes");
      return List.of();
    }
    if ((long) from.length * (all ? to.length : 1) + ops.sources().size() > MAX_STREAMS) {
      place.problem(
          "this passes the limit of "
              + MAX_STREAMS
              + " pairs in a workload; try pairing: one-to-one");
      return List.of();
    }
    List<Pair> pairs =
        IntStream.range(0, from.length)
            .boxed()
            .flatMap(
                i ->
                    (all ? IntStream.of(to) : IntStream.of(to[i]))
                        .mapToObj(target -> pair(from[i], target, named.get(target))))
            .filter(pair -> pair.from() != pair.to())
            .toList();
    if (pairs.isEmpty()) {
      place.get("to").problem("a node cannot be its own target; name another");
    }
    pairs.stream()
        .filter(pair -> !nodes.canReach(pair.from(), pair.to(), addressOf(pair)))
        .findFirst()
        .ifPresent(
            pair ->
                place
                    .get("to")
                    .problem(
                        nodes.nid(pair.from())
                            + " and "
                            + addressOf(pair)
                            + " are on different networks, and only nodes with 'nids' have routes"));
    return pairs;
  }

  /** A node with one {@code nid} cannot discover which of a target's NIDs is on its own net. */
  private Pair pair(int from, int to, @Nullable Nid named) {
    boolean astray =
        named == null && !nodes.isSite(from) && !nodes.nid(from).sharesNetWith(nodes.nid(to));
    return new Pair(from, to, astray ? nodes.nidFacing(to, from).orElse(null) : named);
  }

  private Nid addressOf(Pair pair) {
    return requireNonNullElse(pair.nid(), nodes.nid(pair.to()));
  }

  private void checkInitiators(OperationSpec spec, Place place, List<Pair> pairs) {
    int[] from = pairs.stream().mapToInt(Pair::from).distinct().toArray();
    Nid source = spec.addressing().source();
    int endpoint = requireNonNullElse(spec.addressing().endpoint(), 0);
    IntStream.of(from)
        .filter(node -> spec.op() == OpKind.PING && !nodes.isSite(node))
        .findFirst()
        .ifPresent(
            node ->
                place
                    .get("from")
                    .problem(
                        Names.quote(nodes.name(node))
                            + " has 'nid', and only a node with 'nids' can ping"));
    IntStream.of(from)
        .filter(node -> source != null && !nodes.nids(node).contains(source))
        .findFirst()
        .ifPresent(
            node ->
                place
                    .get("source")
                    .problem(
                        source
                            + " is not a NID of "
                            + Names.quote(nodes.name(node))
                            + ", which has "
                            + nodes.nids(node)));
    IntStream.of(from)
        .filter(node -> endpoint >= nodes.endpoints(node))
        .findFirst()
        .ifPresent(
            node ->
                place
                    .get("endpoint")
                    .problem(
                        Names.quote(nodes.name(node))
                            + " has endpoints 0 to "
                            + (nodes.endpoints(node) - 1)
                            + "; raise its 'endpoints'"));
  }

  /** Pairs that share a named file take consecutive runs of its blocks. */
  private StreamPlan.FileTarget readFile(
      OperationSpec.FileIo spec, Place place, String ownName, int position, int count) {
    long first =
        requireNonNullElse(spec.block(), 0) + (spec.file() == null ? 0 : (long) position * count);
    if (first + count > Integer.MAX_VALUE) {
      place.problem("the file would have more than " + Integer.MAX_VALUE + " blocks");
    }
    return new StreamPlan.FileTarget(
        ops.fileNumber(requireNonNullElse(spec.file(), ownName)),
        (int) first,
        spec.mode() == OperationSpec.Mode.BUFFERED,
        requireNonNullElse(spec.mounted(), true));
  }
}
