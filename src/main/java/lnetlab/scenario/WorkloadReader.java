package lnetlab.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import lnetlab.app.workload.MatchBits;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.lnd.Header;
import lnetlab.net.Side;
import org.jspecify.annotations.Nullable;

/** Reads {@code workload} into each initiator's streams. */
final class WorkloadReader {
  static final int MAX_ENDPOINTS = 256;
  static final int MAX_PORTAL = 63;

  private static final int MAX_STREAMS = 1_000_000;
  private static final int MAX_COUNT = 1_000_000_000;
  private static final int MAX_CONCURRENCY = 100_000;
  private static final List<String> COMMON_KEYS =
      List.of(
          "id",
          "at",
          "op",
          "from",
          "to",
          "source",
          "size",
          "endpoint",
          "count",
          "every",
          "concurrency",
          "pairing");

  /** How the nodes of two groups pair up. */
  enum Pairing {
    ALL,
    ONE_TO_ONE
  }

  /** {@code nid} is the one that the target is addressed by, if that is not its primary. */
  private record Pair(int from, int to, @Nullable Nid nid) {}

  private final NodeTable nodes;
  private final OpTable ops;
  private final TimeReader namedTimes;
  private final Map<Integer, List<StreamPlan>> streams = new HashMap<>();

  WorkloadReader(NodeTable nodes, OpTable ops, TimeReader namedTimes) {
    this.nodes = nodes;
    this.ops = ops;
    this.namedTimes = namedTimes;
  }

  List<StreamPlan> streamsOf(int node) {
    return List.copyOf(streams.getOrDefault(node, List.of()));
  }

  void read(Field field, int index) {
    Optional<OpKind> named = field.required("op", "get").choice(OpKind.class, "op");
    OpKind kind = named.orElse(OpKind.GET);
    field.allowing(keysOf(named));
    field.exclusive("every", "concurrency");
    field.exclusive("match_bits", "match");
    int at = namedTimes.read(field.get("at"), TimeSlot.OP_AT.of(index), 0);
    int count = field.get("count").whole(1, MAX_COUNT, 1);
    long every = field.get("every").positiveDuration(0);
    if (every > Units.MAX_DURATION / count) {
      field
          .get("every")
          .problem("with this count, the operations span more than the limit of 10 years");
    }
    int concurrency = field.get("concurrency").whole(1, MAX_CONCURRENCY, 1);
    int[] sizes = kind == OpKind.PING ? new int[2] : readSizes(field.get("size"));
    if (kind == OpKind.GET && field.get("ack").flag(false)) {
      field.get("ack").problem("only a PUT has an ACK");
    }
    StreamPlan.Addressing addressing =
        new StreamPlan.Addressing(
            field.get("endpoint").whole(0, MAX_ENDPOINTS - 1, 0),
            field.get("portal").whole(0, MAX_PORTAL, StreamPlan.Addressing.BULK_PORTAL),
            field.get("match_bits").parse(WorkloadReader::matchBits).orElse(null),
            field.get("match").flag(true),
            field.get("ack").flag(false),
            null,
            field.get("source").parse(Nid::parse).orElse(null));
    List<Pair> pairs = readPairs(field, addressing.endpoint());
    checkInitiators(field, kind, addressing.source(), pairs);
    OpTable.Entry entry =
        ops.addEntry(field.get("id"), kind, pairs.size(), count, field.get("count").isPresent());
    int[] partners = nodes.readMembers(field.get("failover"));
    for (Pair pair : pairs) {
      int number = ops.sources().size();
      String name = ops.streamName(entry, pair.from(), pair.to());
      StreamPlan.FileTarget file =
          kind.isFileIo()
              ? readFile(
                  field, name, (long) (number - entry.firstStream()) * count, count, pair, partners)
              : null;
      StreamPlan stream =
          new StreamPlan(
              number,
              kind,
              pair.to(),
              at,
              count,
              every,
              concurrency,
              sizes[0],
              sizes[1],
              name.hashCode(),
              new StreamPlan.Addressing(
                  addressing.endpoint(),
                  addressing.portal(),
                  addressing.matchBits(),
                  addressing.match(),
                  addressing.ack(),
                  pair.nid(),
                  addressing.source()),
              file);
      ops.addStream(entry, pair.from(), stream);
      streams.computeIfAbsent(pair.from(), unused -> new ArrayList<>()).add(stream);
    }
  }

  private static List<String> keysOf(Optional<OpKind> kind) {
    List<String> keys = new ArrayList<>(COMMON_KEYS);
    if (kind.map(OpKind::isFileIo).orElse(true)) {
      keys.addAll(List.of("file", "block", "failover"));
    }
    if (kind.equals(Optional.of(OpKind.PING))) {
      keys.remove("size");
    } else if (!kind.map(OpKind::isFileIo).orElse(false)) {
      keys.addAll(List.of("match", "ack", "portal", "match_bits"));
    }
    return keys;
  }

  static long matchBits(String text) {
    long bits = Units.bits(text);
    if (Long.compareUnsigned(bits, MatchBits.FILE_IO) >= 0
        && Long.compareUnsigned(bits, MatchBits.POSTED | MatchBits.WITHIN_RANGE) <= 0) {
      throw new IllegalArgumentException(
          "match bits that begin with 0xFC to 0xFE are kept for the workload's own buffers");
    }
    return bits;
  }

  static int size(String text) {
    long size = Units.size(text);
    if (size > Header.MAX_SIZE) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is more than an LNet message holds; use at most 1MiB");
    }
    return (int) size;
  }

  private static int[] readSizes(Field field) {
    if (!field.isList()) {
      int size = field.parse(WorkloadReader::size).orElse(Header.MAX_SIZE);
      return new int[] {size, size};
    }
    int[] sizes =
        field.items().stream()
            .mapToInt(item -> item.parse(WorkloadReader::size).orElse(0))
            .toArray();
    if (sizes.length != 2 || sizes[0] > sizes[1]) {
      field.problem("a range is the least size and then the greatest, like [4KiB, 1MiB]");
      return new int[2];
    }
    return sizes;
  }

  private List<Pair> readPairs(Field field, int endpoint) {
    int[] from = nodes.readMembers(field.required("from", "server"));
    Side targets = nodes.readSide(field.required("to", "client"));
    int[] to = nodes.membersOf(targets).toArray();
    Map<Integer, Nid> named = new HashMap<>();
    for (InterfaceId id : targets.interfaces()) {
      if (named.put(id.node(), nodes.directory().nidOf(id)) != null
          || targets.nodes().contains(id.node())) {
        field
            .get("to")
            .problem(
                "it names "
                    + Names.quote(nodes.name(id.node()))
                    + " twice; give each of its NIDs an entry of its own");
      }
    }
    boolean all =
        field.get("pairing").choice(Pairing.class, "pairing").orElse(Pairing.ALL) == Pairing.ALL;
    if (from.length == 0 || to.length == 0) {
      return List.of();
    }
    if (!all && from.length != to.length) {
      field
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
      field.problem(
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
      field.get("to").problem("a node cannot be its own target; name another");
    }
    pairs.stream()
        .filter(pair -> !canReach(pair))
        .findFirst()
        .ifPresent(
            pair ->
                field
                    .get("to")
                    .problem(
                        nodes.nid(pair.from())
                            + " and "
                            + addressOf(pair)
                            + " are on different networks, and only nodes with 'nids' have routes"));
    IntStream.of(from)
        .filter(node -> endpoint >= endpointsOf(nodes.field(node)))
        .findFirst()
        .ifPresent(
            node ->
                field
                    .get("endpoint")
                    .problem(
                        Names.quote(nodes.name(node))
                            + " has endpoints 0 to "
                            + (endpointsOf(nodes.field(node)) - 1)
                            + "; raise its 'endpoints'"));
    return pairs;
  }

  /** A node with one {@code nid} cannot discover which of a target's NIDs is on its own net. */
  private Pair pair(int from, int to, @Nullable Nid named) {
    boolean astray =
        named == null && !nodes.isSite(from) && !nodes.nid(from).sharesNetWith(nodes.nid(to));
    return new Pair(from, to, astray ? nodes.nidFacing(to, from).orElse(null) : named);
  }

  private Nid addressOf(Pair pair) {
    return pair.nid() == null ? nodes.nid(pair.to()) : pair.nid();
  }

  private boolean canReach(Pair pair) {
    return (nodes.isSite(pair.from()) && nodes.isSite(pair.to()))
        || nodes.isOn(pair.from(), addressOf(pair).net());
  }

  private void checkInitiators(Field field, OpKind kind, @Nullable Nid source, List<Pair> pairs) {
    int[] from = pairs.stream().mapToInt(Pair::from).distinct().toArray();
    IntStream.of(from)
        .filter(node -> kind == OpKind.PING && !nodes.isSite(node))
        .findFirst()
        .ifPresent(
            node ->
                field
                    .get("from")
                    .problem(
                        Names.quote(nodes.name(node))
                            + " has 'nid', and only a node with 'nids' can ping"));
    IntStream.of(from)
        .filter(node -> source != null && !nodes.nids(node).contains(source))
        .findFirst()
        .ifPresent(
            node ->
                field
                    .get("source")
                    .problem(
                        source
                            + " is not a NID of "
                            + Names.quote(nodes.name(node))
                            + ", which has "
                            + nodes.nids(node)));
  }

  static int endpointsOf(Field node) {
    return node.get("endpoints").whole(1, MAX_ENDPOINTS, 1);
  }

  /** Pairs that share a named file take consecutive runs of its blocks. */
  private StreamPlan.FileTarget readFile(
      Field field, String ownName, long offset, int count, Pair pair, int[] partners) {
    long first =
        field.get("block").whole(0, MAX_COUNT, 0) + (field.get("file").isPresent() ? offset : 0);
    if (first + count > Integer.MAX_VALUE) {
      field.problem("the file would have more than " + Integer.MAX_VALUE + " blocks");
    }
    int[] servers =
        IntStream.concat(IntStream.of(pair.to()), IntStream.of(partners))
            .filter(node -> node != pair.from())
            .distinct()
            .toArray();
    return new StreamPlan.FileTarget(
        ops.fileNumber(field.get("file").name(ownName)), (int) first, servers);
  }
}
