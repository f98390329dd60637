package lnetlab.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpSelector;
import lnetlab.core.state.Hasher;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Span;
import lnetlab.core.time.Time;
import lnetlab.host.Software;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.HostFault;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.FailPoint;
import lnetlab.net.PacketFault;
import lnetlab.net.PacketKind;
import lnetlab.net.Partition;
import lnetlab.net.Sampling;
import lnetlab.net.Side;
import lnetlab.net.Stage;
import lnetlab.net.Strike;

/** Reads faults, and sorts them out between the fabric, the nodes and the conductor. */
final class FaultReader {
  static final int MAX_FAULTS = 20_000;

  final List<FaultInfo> infos = new ArrayList<>();
  final List<PacketFault> packetFaults = new ArrayList<>();
  final List<Partition> partitions = new ArrayList<>();
  private final Map<Integer, List<HostFault>> hostFaults = new HashMap<>();
  private final NodeTable nodes;
  private final OpTable ops;
  private final TimeReader namedTimes;
  private final SoftwareReader software;

  FaultReader(NodeTable nodes, OpTable ops, TimeReader namedTimes, SoftwareReader software) {
    this.nodes = nodes;
    this.ops = ops;
    this.namedTimes = namedTimes;
    this.software = software;
  }

  List<HostFault> faultsOf(int node) {
    return List.copyOf(hostFaults.getOrDefault(node, List.of()));
  }

  void read(Field field, boolean drawn) {
    Optional<FaultKind> named =
        field.required("kind", "delay").choice(FaultKind.class, "kind of fault");
    if (infos.size() == MAX_FAULTS) {
      field.problem(
          "this passes the limit of " + MAX_FAULTS + " faults; use 'every' or 'probability'");
    } else if (named.isPresent()) {
      read(field.allowing(named.get().keys()), named.get(), drawn);
    }
  }

  private void read(Field field, FaultKind kind, boolean drawn) {
    int number = infos.size();
    Span span = readSpan(field, number);
    int[] victims =
        switch (kind) {
          case DELAY, DROP, PARTITION -> new int[0];
          case LINK_DOWN ->
              field.required("nid", "17@kfi").parse(nodes::interfaceOf).stream()
                  .mapToInt(InterfaceId::node)
                  .toArray();
          case CONNECTION_RESET ->
              Stream.of("from", "to")
                  .map(key -> nodes.readSide(field.required(key, "client")))
                  .flatMapToInt(nodes::membersOf)
                  .distinct()
                  .toArray();
          case POWER_OFF, PAUSE, FAIL_LOC -> nodes.readMembers(field.required("node", "client"));
          case RECEIVE_ERROR -> endsOf(ops.read(field.required("op", "first")));
          case PREEMPT ->
              field.get("node").isPresent()
                  ? nodes.readMembers(field.get("node"))
                  : endsOf(ops.read(field.required("op", "first")));
        };
    Map<Integer, Software> upgrades = new TreeMap<>();
    switch (kind) {
      case DELAY ->
          addPacketFault(
              field,
              number,
              span,
              new Strike.Delay(
                  readHold(field, "arrive_at", TimeSlot.FAULT_RELEASE.of(number), number)));
      case DROP ->
          addPacketFault(
              field,
              number,
              span,
              new Strike.Drop(
                  readErrno(field, Errno.EHOSTUNREACH),
                  field.get("fail_at").isPresent()
                      ? namedTimes.readRelease(
                          field.get("fail_at"), TimeSlot.FAULT_RELEASE.of(number), number)
                      : NamedTimes.NONE));
      case PARTITION -> readPartition(field, number, span);
      case LINK_DOWN ->
          field
              .get("nid")
              .parse(nodes::interfaceOf)
              .ifPresent(
                  id -> {
                    partitions.add(
                        new Partition(number, span, Side.of(id), Side.EVERYWHERE, false));
                    addHostFault(victims, new HostFault.LinkDown(number, id.index()));
                  });
      case CONNECTION_RESET ->
          addHostFault(
              victims,
              new HostFault.ConnectionReset(
                  number, nodes.readSide(field.get("from")), nodes.readSide(field.get("to"))));
      case POWER_OFF ->
          IntStream.of(victims)
              .filter(node -> field.get("driver").isPresent())
              .forEach(node -> upgrades.put(node, software.of(node, field.get("driver"))));
      case PAUSE ->
          addHostFault(
              victims,
              new HostFault.Pause(
                  number,
                  field.get("until").isMapping()
                      && namedTimes.fixedTime(TimeSlot.END.of(0)) == Time.NEVER));
      case RECEIVE_ERROR ->
          addHostFault(
              victims,
              new HostFault.ReceiveError(
                  number, ops.read(field.get("op")), readErrno(field, Errno.EIO)));
      case PREEMPT -> addHostFault(victims, readPreempt(field, number, span));
      case FAIL_LOC ->
          addHostFault(
              victims,
              new HostFault.SetFailLoc(
                  number,
                  field.required("fail_loc", "0xF10D").parse(FaultReader::failLoc).orElse(0),
                  field.get("fail_val").whole(-1, Integer.MAX_VALUE, 0)));
    }
    infos.add(
        new FaultInfo(
            number, kind, span, victims, upgrades, summarize(field, kind), field.place(), drawn));
  }

  private Span readSpan(Field field, int number) {
    Span span = TimeSlot.spanOf(number, field.get("every").positiveDuration(0));
    long start = namedTimes.fixedTime(namedTimes.read(field.get("at"), span.at(), 0));
    long end =
        namedTimes.fixedTime(namedTimes.readRelease(field.get("until"), span.until(), number));
    namedTimes.read(field.get("stop"), span.stop(), Time.NEVER);
    if (start != Time.NEVER && end <= start) {
      field.get("until").problem("it must be later than 'at', which is " + Time.format(start));
    } else if (span.every() > 0 && !field.get("until").isPresent()) {
      field.get("every").problem("it repeats the span from 'at' to 'until'; add 'until'");
    } else if (span.every() > 0
        && start != Time.NEVER
        && end != Time.NEVER
        && end - start >= span.every()) {
      field
          .get("every")
          .problem(
              "it must be longer than the span that it repeats, which is "
                  + Time.format(end - start));
    }
    return span;
  }

  private void addPacketFault(Field field, int number, Span span, Strike strike) {
    Stage stage = field.get("stage").choice(Stage.class, "stage").orElse(Stage.WIRE);
    if (stage == Stage.RECEIVE && strike instanceof Strike.Drop) {
      field.get("stage").problem("a drop loses the packet (wire) or its acknowledgement (ack)");
    }
    packetFaults.add(
        new PacketFault(
            number,
            span,
            ops.read(field.get("op")),
            nodes.read(field.get("from")),
            nodes.read(field.get("to")),
            field
                .get("packet")
                .choice(Drivers.packets(), "packet")
                .map(PacketKind::toString)
                .orElse(null),
            readSampling(field, span),
            stage,
            strike));
  }

  private Hold readHold(Field field, String key, int slot, int number) {
    field.exclusive("by", key);
    if (!field.get("by").isPresent() && !field.get(key).isPresent()) {
      field.problem("say how long: add 'by' or '" + key + "'");
    }
    return field.get(key).isPresent()
        ? Hold.until(namedTimes.readRelease(field.get(key), slot, number))
        : Hold.lasting(field.get("by").positiveDuration(1));
  }

  /** With {@code by}, {@code until} only ends the span. Without, it also ends the stall. */
  private HostFault readPreempt(Field field, int number, Span span) {
    if (!field.get("by").isPresent() && (!field.get("until").isPresent() || span.every() > 0)) {
      field.problem("say how long: add 'by'" + (span.every() > 0 ? "" : " or 'until'"));
    }
    Hold hold =
        field.get("by").isPresent()
            ? Hold.lasting(field.get("by").positiveDuration(1))
            : Hold.until(span.until());
    return new HostFault.Preempt(
        number,
        span,
        ops.read(field.get("op")),
        field
            .required("point", "allocate")
            .choice(Drivers.preemptPoints(), "point")
            .orElse(Drivers.preemptPoints().get(0)),
        readSampling(field, span),
        hold);
  }

  private Sampling readSampling(Field field, Span span) {
    double probability = field.get("probability").parse(Units::probability).orElse(1.0);
    Hasher salt =
        new Hasher().add(namedTimes.fixedTime(span.at())).add(Double.doubleToLongBits(probability));
    for (String key : List.of("kind", "op", "from", "to", "node", "packet", "stage", "point")) {
      salt.addText(words(field.get(key)).toLowerCase(Locale.ROOT).replace('_', '-'));
    }
    return new Sampling(
        probability,
        field.get("nth").whole(1, Integer.MAX_VALUE, 0),
        field.get("count").whole(1, 1_000_000, 0),
        salt.value());
  }

  private void readPartition(Field field, int number, Span span) {
    Field between = field.required("between", "[[server], [client]]");
    List<Side> sides = between.items().stream().map(nodes::readSide).toList();
    if (sides.size() == 2) {
      nodes
          .membersOf(sides.get(0))
          .boxed()
          .flatMap(nodes::interfacesOf)
          .filter(sides.get(0)::contains)
          .filter(sides.get(1)::contains)
          .findFirst()
          .ifPresent(node -> between.problem(Names.quote(nodes.name(node)) + " is on both sides"));
      partitions.add(
          new Partition(
              number, span, sides.get(0), sides.get(1), field.get("one_way").flag(false)));
    } else if (between.isPresent()) {
      between.problem("it needs two sides, like [[server], [client]]");
    }
  }

  private static int readErrno(Field field, Errno otherwise) {
    int status = field.get("errno").parse(Units::status).orElse(otherwise.status());
    if (status == 0) {
      field.get("errno").problem("0 is success; name an error, such as ETIMEDOUT");
    }
    return status;
  }

  /** A number, or a name and flags joined by {@code |}, as in {@code FAIL_SEND|ONCE}. */
  static int failLoc(String text) {
    int value = 0;
    int points = 0;
    for (String part : text.toUpperCase(Locale.ROOT).split("\\|", -1)) {
      String name = part.strip().replaceFirst("^CFS_(KFI_|FAIL_)?", "");
      int bits =
          switch (name) {
            case "ONCE" -> FailLoc.ONCE;
            case "SKIP" -> FailLoc.SKIP;
            case "SOME" -> FailLoc.SOME;
            case "RAND" -> FailLoc.RAND;
            default ->
                name.matches("\\d.*")
                    ? (int) Units.whole(name, 0, 0xFFFF_FFFFL)
                    : Names.parse(Drivers.failPoints(), "fail_loc", name).code();
          };
      points += (bits & ~FailLoc.FLAGS) == 0 ? 0 : 1;
      value |= bits;
    }
    if (points != 1 || pointOf(value).isEmpty()) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " is not an injection point that is modelled; use one of "
              + Drivers.all().stream()
                  .filter(driver -> !driver.failPoints().isEmpty())
                  .map(
                      driver ->
                          "0x%X to 0x%X"
                              .formatted(
                                  driver.failPoints().get(0).code(),
                                  driver.failPoints().get(driver.failPoints().size() - 1).code()))
                  .collect(Collectors.joining(", "))
              + ", with any of the flags 0x80000000, 0x20000000, 0x10000000 and 0x08000000");
    }
    return value;
  }

  /** The nodes at which the selected operations can have transactions. */
  private int[] endsOf(OpSelector selector) {
    if (selector.equals(OpSelector.ANY)) {
      return new int[0];
    }
    return ops
        .sources()
        .subList(selector.firstStream(), selector.firstStream() + selector.streams())
        .stream()
        .flatMapToInt(
            source ->
                IntStream.concat(
                    IntStream.of(source.initiator(), source.plan().target()),
                    source.plan().file() == null
                        ? IntStream.empty()
                        : IntStream.of(source.plan().file().servers())))
        .distinct()
        .toArray();
  }

  private void addHostFault(int[] victims, HostFault fault) {
    for (int node : victims) {
      hostFaults.computeIfAbsent(node, unused -> new ArrayList<>()).add(fault);
    }
  }

  private static String summarize(Field field, FaultKind kind) {
    if (kind == FaultKind.PARTITION) {
      boolean oneWay = field.get("one_way").flag(false);
      return "partition "
          + (oneWay ? "from " : "between ")
          + field.get("between").items().stream()
              .map(FaultReader::words)
              .collect(Collectors.joining(oneWay ? " to " : " and "));
    }
    StringBuilder summary = new StringBuilder(Names.of(kind));
    String[] phrases = {
      "nid",
      " of ",
      "fail_loc",
      " ",
      "point",
      " at ",
      "packet",
      " of the ",
      "op",
      " of ",
      "from",
      " from ",
      "to",
      " to ",
      "node",
      kind == FaultKind.POWER_OFF || kind == FaultKind.PAUSE ? " of " : " on "
    };
    for (int i = 0; i < phrases.length; i += 2) {
      if (field.get(phrases[i]).isPresent()) {
        summary.append(phrases[i + 1]).append(words(field.get(phrases[i])));
      }
    }
    return summary.toString();
  }

  private static String words(Field field) {
    return field.items().stream().map(item -> item.text("")).collect(Collectors.joining(", "));
  }

  private static Optional<FailPoint> pointOf(int value) {
    return Drivers.failPoints().stream()
        .filter(point -> point.code() == (value & ~FailLoc.FLAGS))
        .findFirst();
  }
}
