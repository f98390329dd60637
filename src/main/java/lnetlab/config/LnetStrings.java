package lnetlab.config;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Brackets;
import lnetlab.io.Names;
import lnetlab.lnet.SitePlan;

/** Reads the values of LNet's options {@code networks}, {@code ip2nets} and {@code routes}. */
record LnetStrings(Line line, NodeConfig node, Notes notes) {
  static final int MOST_HOPS = 255;

  private static final String CPTS = "\\s*+(\\[[^\\[\\]]*+])?";
  private static final Pattern NETWORK = Pattern.compile("(\\w++)\\s*+(?:\\(([^()]*+)\\))?" + CPTS);
  private static final Pattern DEVICE = Pattern.compile("([^\\s\\[\\](),]++)" + CPTS);
  private static final Pattern WITH_PRIORITY = Pattern.compile("(.*@[^:]*|[^:]*):([^:@]*)");

  /** Such as {@code o2ib7(ib0[0],ib1[1]),tcp2(bond0)[0,1],kfi}. */
  List<NodeConfig.Ni> networks(String text) {
    List<NodeConfig.Ni> interfaces = new ArrayList<>();
    for (String network : Values.split(text, ",")) {
      Matcher parts = NETWORK.matcher(network);
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            Names.quote(network) + " is not a network; write a list like o2ib1(ib0,ib1),tcp(eth0)");
      }
      Net net = Values.net(parts.group(1));
      if (parts.group(3) != null) {
        notes.ignore(line, "CPT", Notes.NOT_MODELLED);
      }
      List<String> devices = parts.group(2) == null ? List.of() : devices(parts.group(2));
      for (String device : devices.isEmpty() ? List.of("") : devices) {
        interfaces.add(node.ni(line, net, device, null));
      }
    }
    return interfaces;
  }

  /** Such as {@code ib0[0,1],ib1}. */
  List<String> devices(String text) {
    List<String> devices = new ArrayList<>();
    for (String device : Values.split(text, ",")) {
      Matcher parts = DEVICE.matcher(device);
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            Names.quote(device) + " is not an interface; write a list like ib0,ib1");
      }
      if (parts.group(2) != null) {
        notes.ignore(line, "CPT", Notes.NOT_MODELLED);
      }
      devices.add(parts.group(1));
    }
    return devices;
  }

  /** Such as {@code o2ib(ib0) 10.61.[8-11].*; tcp(eth0) 10.60.1.* 10.60.2.*}. */
  void ip2nets(String text) {
    for (List<String> words : entries(text)) {
      if (words.size() < 2) {
        notes.warn(
            line,
            "the rule "
                + Names.quote(words.get(0))
                + " of ip2nets has no addresses, so it never applies");
        continue;
      }
      words.stream()
          .filter(word -> word.matches("[\\d.]+/\\d+"))
          .forEach(
              word ->
                  notes.doesNotStart(
                      line,
                      "the option ip2nets takes ranges such as 10.1.*.*, and no prefix such as "
                          + word));
      node.rules.add(
          new NodeConfig.NetRule(
              line,
              networks(words.get(0)),
              words.stream().skip(1).map(IpRange::parse).toList(),
              true));
    }
  }

  /** Such as {@code o2ib[8,9] 2 10.77.0.[101-103]@o2ib7; tcp4 172.19.1.1@tcp2:1}. */
  void routes(String text) {
    for (List<String> words : entries(text)) {
      boolean hasHops = words.size() > 1 && words.get(1).matches("-?\\d+");
      int first = hasHops ? 2 : 1;
      if (words.size() <= first) {
        throw new IllegalArgumentException(
            "the route "
                + Names.quote(String.join(" ", words))
                + " has no gateway; write one like o2ib1 10.0.0.9@tcp");
      }
      int hops =
          hasHops
              ? Values.within(
                  "the hop count", Values.number("the hop count", words.get(1)), 1, MOST_HOPS)
              : SitePlan.HOPS_UNSET;
      List<Net> nets = expand(words.get(0)).stream().map(Values::net).toList();
      List<String> gateways = new ArrayList<>();
      for (String word : words.subList(first, words.size())) {
        List<String> more = expand(word);
        node.countRoutes((long) nets.size() * more.size());
        gateways.addAll(more);
      }
      addRoutes(nets, hops, gateways);
    }
  }

  /** LNet keeps one priority for an entry, which is that of its last gateway. */
  private void addRoutes(List<Net> nets, int hops, List<String> gateways) {
    Set<Integer> priorities = new LinkedHashSet<>();
    int priority = 0;
    List<Nid> nids = new ArrayList<>();
    for (String gateway : gateways) {
      Matcher parts = WITH_PRIORITY.matcher(gateway);
      String nid = parts.matches() ? parts.group(1) : gateway;
      priority = parts.matches() ? priority(parts.group(2)) : 0;
      priorities.add(priority);
      Values.nid(nid)
          .ifPresentOrElse(
              nids::add, () -> notes.ignore(line, "the gateway " + nid, Values.whyNoNid(nid)));
    }
    if (priorities.size() > 1) {
      notes.warn(
          line,
          "the gateways to %s have the priorities %s in one entry, but LNet gives them all the last, %s; put a ';' and the net before each priority's gateways"
              .formatted(Notes.list(nets), Notes.list(priorities), priority));
    }
    for (Net net : nets) {
      for (Nid gateway : nids) {
        node.routes.add(
            new NodeConfig.Route(line, new SitePlan.Route(net, gateway, hops, priority), true));
      }
    }
  }

  private static int priority(String text) {
    return Values.within("the priority", Values.number("the priority", text), 0, Integer.MAX_VALUE);
  }

  private List<String> expand(String word) {
    return Brackets.expand(
        word,
        NodeConfig.MOST_ROUTES,
        range -> notes.doesNotStart(line, "the steps of [" + range + "] miss its end"));
  }

  /** The words of each entry. A comment runs from # to the end of its entry. */
  private static List<List<String>> entries(String text) {
    return Stream.of(text.split(";", -1))
        .map(entry -> Values.split(entry.split("#", -1)[0], " \t"))
        .filter(words -> !words.isEmpty())
        .toList();
  }
}
