package lnetlab.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.BadInput;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** Works out which interfaces a node has, and the NID of each. */
final class Interfaces {
  private static final class Slot {
    final Net net;
    final String device;
    @Nullable Nid nid;

    /** The NID in the file, while an address that the user gave may take its place. */
    @Nullable Nid written;

    /** The address by which a rule of ip2nets chose it. */
    @Nullable Address matched;

    Slot(Net net, String device, @Nullable Nid nid) {
      this.net = net;
      this.device = device;
      this.nid = nid;
    }

    @Override
    public String toString() {
      return device.isEmpty() ? net.toString() : net + "(" + device + ")";
    }
  }

  /**
   * From here on, lnetctl drops a whole rule if one of its interfaces is out of range (LU-19436).
   */
  private static final Release STRICT_RULES = Release.of("2.16.60");

  private final String name;
  private final Release release;
  private final NodeConfig config;
  private final Notes notes;
  private final AddressBook book;
  private final List<Address> addresses;
  private final List<Slot> slots = new ArrayList<>();
  private final Set<String> ofModule = new HashSet<>();

  /** Each thing that is made up, by what it is for. */
  private final Map<String, String> madeUp = new LinkedHashMap<>();

  /** Takes all that the files and the user's addresses settle. */
  Interfaces(
      String name,
      NodeConfig config,
      Release release,
      List<Address> given,
      AddressBook book,
      Notes notes) {
    this.name = name;
    this.release = release;
    this.config = config;
    this.notes = notes;
    this.book = book;
    addresses = new ArrayList<>(new LinkedHashSet<>(given));
    config.interfaces.forEach(this::add);
    config.networks.forEach(this::addOfModule);
    applyRules();
    if (slots.isEmpty()) {
      assumeNets();
    }
    setWrittenAside(given);
    assignAddresses();
    given.stream()
        .filter(
            address ->
                !isUsed(address) && slots.stream().noneMatch(slot -> address.equals(slot.matched)))
        .forEach(
            address ->
                notes.warn(
                    null,
                    name,
                    nodes ->
                        "no interface of "
                            + nodes
                            + " takes "
                            + (nodes.equals(name)
                                ? "the address " + address
                                : "one of the addresses that were given")));
  }

  private Optional<Slot> addOfModule(NodeConfig.Ni ni) {
    if (!ni.device().isEmpty() && !ofModule.add(ni.net() + "(" + ni.device() + ")")) {
      notes.doesNotStart(ni.line(), "it adds " + ni.device() + " to " + ni.net() + " twice");
    }
    return add(ni);
  }

  /** lnetctl never reads the NID in a file, so the user's addresses win over it. */
  private void setWrittenAside(List<Address> given) {
    long open = slots.stream().filter(slot -> slot.nid == null).count();
    boolean surplus = given.stream().filter(address -> !isUsed(address)).count() > open;
    for (Slot slot : slots) {
      Nid nid = slot.nid;
      if (nid != null
          && (given.stream()
                  .anyMatch(
                      address -> !slot.device.isEmpty() && address.device().equals(slot.device))
              || (surplus
                  && given.stream().noneMatch(address -> address.value() == nid.address())))) {
        slot.written = nid;
        slot.nid = null;
      }
    }
  }

  private Optional<Slot> add(NodeConfig.Ni ni) {
    if (Values.isLoopback(ni.net())) {
      return Optional.empty();
    }
    if (!Values.hasOwnDriver(ni.net())) {
      notes.warn(
          ni.line(),
          ni.net()
              + " runs on a generic driver, which has none of that driver's own connections, timeouts or faults");
    }
    Optional<Slot> same = slots.stream().filter(slot -> isSame(slot, ni)).findFirst();
    if (same.isPresent()) {
      same.get().nid = same.get().nid == null ? ni.nid() : same.get().nid;
      return Optional.empty();
    }
    if (slots.size() == InterfaceId.MOST_ON_A_NODE) {
      throw ni.line().refusal("this passes the limit of " + slots.size() + " interfaces on a node");
    }
    slots.add(new Slot(ni.net(), ni.device(), ni.nid()));
    return Optional.of(slots.get(slots.size() - 1));
  }

  /** Two files often describe one interface, one by its name and one by its NID. */
  private boolean isSame(Slot slot, NodeConfig.Ni ni) {
    if (!slot.net.equals(ni.net()) || (slot.nid != null && ni.nid() != null)) {
      return slot.nid != null && slot.nid.equals(ni.nid());
    }
    return slot.device.equals(ni.device()) || (ni.nid() == null && ni.device().isEmpty());
  }

  private void applyRules() {
    List<NodeConfig.NetRule> ranged =
        config.rules.stream().filter(rule -> !rule.ranges().isEmpty()).toList();
    if (!ranged.isEmpty() && ipAddresses().isEmpty()) {
      makeUpAddressFor(
          ranged.stream()
              .filter(
                  rule -> rule.interfaces().stream().anyMatch(ni -> Values.hasOwnDriver(ni.net())))
              .findFirst()
              .orElse(ranged.get(0)));
    }
    List<Address> known = ipAddresses();
    boolean anyMatched = false;
    for (NodeConfig.NetRule rule : config.rules) {
      List<Address> matching =
          known.stream()
              .filter(
                  address -> rule.ranges().stream().anyMatch(range -> range.holds(address.value())))
              .toList();
      if (rule.ranges().isEmpty() || !matching.isEmpty()) {
        anyMatched = true;
        apply(rule, matching);
      } else {
        notes.ignore(
            rule.line(),
            Notes.list(
                rule.interfaces().stream()
                    .map(ni -> new Slot(ni.net(), ni.device(), null))
                    .toList()),
            "these rules of ip2nets match no address of the node");
      }
    }
    if (!ranged.isEmpty() && !anyMatched && slots.isEmpty()) {
      throw ranged
          .get(0)
          .line()
          .refusal(
              "no rule of ip2nets matches %s, so %s would have no net; give all its addresses with --address"
                  .formatted(Notes.list(known), name));
    }
  }

  /** Those that the user gave, and those of the NIDs in the files. */
  private List<Address> ipAddresses() {
    return Stream.concat(
            addresses.stream(),
            nids().stream()
                .map(nid -> new Address("", nid.address(), Nid.isNumbered(nid.net())))
                .filter(own -> addresses.stream().noneMatch(given -> given.value() == own.value())))
        .filter(address -> !address.numbered())
        .distinct()
        .toList();
  }

  private void makeUpAddressFor(NodeConfig.NetRule rule) {
    IpRange range = rule.ranges().get(0);
    long value =
        range
            .first(book::isFree)
            .orElseThrow(
                () ->
                    rule.line()
                        .refusal(
                            "other nodes have every address of this rule; add --address "
                                + name
                                + "=IP"));
    book.take(value);
    addresses.add(new Address("", value, false));
    madeUp.put(
        "ip2nets",
        "the address "
            + addresses.get(addresses.size() - 1)
            + ", which fits the first usable rule of ip2nets");
  }

  private void apply(NodeConfig.NetRule rule, List<Address> matching) {
    List<NodeConfig.Ni> interfaces = inRange(rule, matching);
    NodeConfig.Ni first = interfaces.isEmpty() ? null : interfaces.get(0);
    if (first != null && !rule.ofModule() && first.device().isEmpty() && !matching.isEmpty()) {
      // lnetctl takes every interface whose address matches.
      matching.forEach(
          address ->
              add(
                  new NodeConfig.Ni(
                      first.line(), first.net(), "", new Nid(first.net(), address.value()))));
      return;
    }
    Set<Net> earlier =
        slots.stream()
            .filter(slot -> slot.matched != null)
            .map(slot -> slot.net)
            .collect(Collectors.toSet());
    int next = 0;
    for (NodeConfig.Ni ni : interfaces) {
      Optional<Slot> slot = rule.ofModule() ? addOfModule(ni) : add(ni);
      if (slot.isPresent() && !matching.isEmpty()) {
        slot.get().matched = matching.get(Math.min(next++, matching.size() - 1));
      }
      if (slot.isPresent() && rule.ofModule() && earlier.contains(ni.net())) {
        notes.warn(
            rule.line(),
            name,
            nodes ->
                "a second rule of ip2nets gives %s the interface %s; Lustre 2.12 would use only the first"
                    .formatted(nodes, slot.get()));
      }
    }
  }

  /** lnetctl checks the address of each interface that a rule names. */
  private List<NodeConfig.Ni> inRange(NodeConfig.NetRule rule, List<Address> matching) {
    List<NodeConfig.Ni> outside =
        rule.interfaces().stream()
            .filter(ni -> !rule.ofModule() && !rule.ranges().isEmpty() && !ni.device().isEmpty())
            .filter(
                ni ->
                    addresses.stream().anyMatch(address -> address.device().equals(ni.device()))
                        && matching.stream()
                            .noneMatch(address -> address.device().equals(ni.device())))
            .toList();
    if (outside.isEmpty()) {
      return rule.interfaces();
    }
    boolean whole = release.compareTo(STRICT_RULES) >= 0;
    UnaryOperator<String> flaw =
        nodes ->
            "on %s, %s is outside this rule's range, so lnetctl of %s leaves out %s"
                .formatted(
                    nodes,
                    outside.get(0).device(),
                    release,
                    whole ? "the whole rule" : "that interface");
    if (whole && slots.isEmpty() && config.rules.size() == 1) {
      throw rule.line().refusal(flaw.apply(name) + ", and the node has no net");
    }
    notes.alarm(rule.line(), name, flaw);
    return rule.interfaces().stream().filter(ni -> !whole && !outside.contains(ni)).toList();
  }

  /** With no nets, LNet takes tcp. But gateways tell more of where the node is. */
  private void assumeNets() {

    if (!config.speaksOfLnet) {
      throw new BadInput(
          Notes.list(config.files)
              + ":1: there is no LNet configuration here; give an lnet.conf, the output of 'lnetctl export', a script, or a"
              + " modprobe file with 'options lnet'");
    }
    Stream<Nid> neighbours =
        config.routes.isEmpty()
            ? config.others().limit(1)
            : config.routes.stream().map(route -> route.plan().gateway());
    neighbours
        .map(Nid::net)
        .distinct()
        .limit(InterfaceId.MOST_ON_A_NODE)
        .forEach(net -> slots.add(new Slot(net, "", null)));
    String why = slots.isEmpty() ? "which is LNet's default" : "where its gateways or peers are";
    if (slots.isEmpty()) {
      slots.add(new Slot(Net.parse("tcp"), "", null));
    }
    String where = Notes.list(slots);
    notes.warn(
        null,
        name,
        nodes -> "the files of " + nodes + " name no net, so it is put on " + where + ", " + why);
  }

  /** From the surest sign of which interface has an address to the weakest. */
  private void assignAddresses() {
    for (Slot slot : slots) {
      addresses.stream()
          .filter(address -> !slot.device.isEmpty() && address.device().equals(slot.device))
          .forEach(address -> assign(slot, address));
    }
    shareByDevice();
    for (Slot slot : slots) {
      if (slot.matched != null && isSpare(slot.matched)) {
        assign(slot, slot.matched);
      }
    }
    for (int shift : new int[] {8, 16}) {
      for (Slot slot : slots) {
        Nid written = slot.written;
        assignFirst(
            slot,
            address -> written != null && address.value() >> shift == written.address() >> shift);
      }
    }
    for (int octets = 4; octets >= 2; octets--) {
      for (Net net : slots.stream().map(slot -> slot.net).distinct().toList()) {
        assignNearNeighbours(net, octets);
      }
    }
    slots.stream()
        .sorted(Comparator.comparing(slot -> slot.written != null))
        .forEach(slot -> assignFirst(slot, unused -> true));
    slots.stream()
        .filter(slot -> slot.nid == null && !nids().contains(slot.written))
        .forEach(slot -> slot.nid = slot.written);
    for (Slot slot : slots) {
      if (slot.matched != null && (slot.matched.device().isEmpty() || slot.device.isEmpty())) {
        assign(slot, slot.matched);
      }
    }
  }

  /**
   * An address that begins as that of a gateway or a peer does is likely on their net. That counts
   * only if it singles out as many addresses as the net needs.
   */
  private void assignNearNeighbours(Net net, int octets) {
    int shift = 32 - 8 * octets;
    List<Slot> open =
        slots.stream().filter(slot -> slot.nid == null && slot.net.equals(net)).toList();
    Set<Long> prefixes =
        config
            .others()
            .filter(nid -> nid.netBits() == net.bits())
            .map(nid -> nid.address() >> shift)
            .collect(Collectors.toSet());
    Predicate<Address> near =
        address -> !address.numbered() && prefixes.contains(address.value() >> shift);
    if (addresses.stream().filter(this::isSpare).filter(near).count() == open.size()) {
      open.forEach(slot -> assignFirst(slot, near));
    }
  }

  private void assignFirst(Slot slot, Predicate<Address> which) {
    addresses.stream()
        .filter(address -> address.fits(slot.net) && isSpare(address))
        .filter(address -> address.device().isEmpty() || slot.device.isEmpty())
        .filter(which)
        .findFirst()
        .ifPresent(address -> assign(slot, address));
  }

  private boolean isSpare(Address address) {
    return !isUsed(address)
        && slots.stream()
            .noneMatch(slot -> !slot.device.isEmpty() && slot.device.equals(address.device()));
  }

  private boolean isUsed(Address address) {
    return nids().stream().anyMatch(nid -> nid.address() == address.value());
  }

  private void assign(Slot slot, Address address) {
    if (slot.nid == null
        && address.fits(slot.net)
        && !nids().contains(new Nid(slot.net, address.value()))) {
      slot.nid = new Nid(slot.net, address.value());
      shareByDevice();
    }
  }

  /** A device that is on two nets has one address. */
  private void shareByDevice() {
    for (Slot known : slots) {
      for (Slot slot : slots) {
        if (known.nid != null
            && slot.nid == null
            && !slot.device.isEmpty()
            && slot.device.equals(known.device)
            && Nid.isNumbered(slot.net) == Nid.isNumbered(known.net)
            && !nids().contains(new Nid(slot.net, known.nid.address()))) {
          slot.nid = new Nid(slot.net, known.nid.address());
        }
      }
    }
  }

  /** Those that are known so far, the primary first. */
  List<Nid> nids() {
    return slots.stream().flatMap(slot -> Stream.ofNullable(slot.nid)).toList();
  }

  boolean isOn(Net net) {
    return slots.stream().anyMatch(slot -> slot.net.equals(net));
  }

  /** Gives a gateway's NID to this node, if none of its interfaces on that net has an address. */
  boolean adopt(Nid gateway) {
    List<Slot> there = slots.stream().filter(slot -> slot.net.equals(gateway.net())).toList();
    if (there.isEmpty() || there.stream().anyMatch(slot -> slot.nid != null)) {
      return false;
    }
    there.get(0).nid = gateway;
    madeUp.put(
        there.get(0).toString(),
        gateway + " for " + there.get(0) + ", since another node has that gateway");
    return true;
  }

  boolean lacksAddresses() {
    return slots.stream().anyMatch(slot -> slot.nid == null);
  }

  /**
   * Whether it has no address yet, and room for all the NIDs of this peer or, if {@code exactly},
   * for no more.
   */
  boolean couldBe(List<Nid> peer, boolean exactly) {
    List<Net> open =
        slots.stream().map(slot -> slot.net).collect(Collectors.toCollection(ArrayList::new));
    return nids().isEmpty()
        && peer.stream().allMatch(nid -> open.remove(nid.net()))
        && (!exactly || open.isEmpty());
  }

  /** Gives an interface with no address the NID by which another node knows this one. */
  boolean adoptFromPeer(Nid nid) {
    Optional<Slot> open =
        slots.stream().filter(slot -> slot.nid == null && slot.net.equals(nid.net())).findFirst();
    open.ifPresent(
        slot -> {
          slot.nid = nid;
          madeUp.put(slot.toString(), nid + " for " + slot + ", since another node has that peer");
        });
    return open.isPresent();
  }

  /** Makes up the NIDs that are still missing, and tells all that is made up. */
  Map<String, String> complete() {
    for (Slot slot : slots) {
      if (slot.nid == null) {
        slot.nid = book.makeUp(slot.net);
        madeUp.merge(
            slot.toString(),
            slot.nid + " for " + slot,
            (earlier, more) -> earlier + ", and " + more);
      }
    }
    return madeUp;
  }
}
