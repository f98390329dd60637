package lnetlab.output.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import lnetlab.engine.live.LiveCluster;
import lnetlab.engine.live.Status;
import lnetlab.engine.live.api.ControlServer;
import lnetlab.engine.run.Load;
import lnetlab.io.Brackets;
import lnetlab.scenario.Scenario;

/** What the page of a live cluster shows at one moment. */
public record LivePage(Status status, Scenario scenario, Load load) {
  public static final ControlServer.Pages PAGES =
      new ControlServer.Pages() {
        @Override
        public String shell(String nonce) {
          return Report.render("live.jte", nonce);
        }

        @Override
        public String parts(LiveCluster.View view) {
          return Report.render(
              "liveParts.jte", new LivePage(view.status(), view.scenario(), view.load()));
        }
      };

  /** With more, nodes in the same state share a box. */
  private static final int MOST_APART = 12;

  private static final int FULL_HEALTH = 1_000;

  public List<LoadChart> charts() {
    return LoadChart.of(load);
  }

  public Tone tone() {
    if (!status.violations().isEmpty()) {
      return Tone.WRONG;
    }
    return status.faults().stream().anyMatch(Status.FaultState::active) ? Tone.FAULT : Tone.PLAIN;
  }

  public List<Status.Entry> newestEvents() {
    List<Status.Entry> events = new ArrayList<>(status.events());
    Collections.reverse(events);
    return events;
  }

  public SiteMap map() {
    boolean apart = status.nodes().size() <= MOST_APART;
    return new SiteMap(
        scenario.nodes(),
        SiteMap.alike(scenario).stream()
            .flatMap(
                alike ->
                    alike.stream()
                        .collect(
                            Collectors.groupingBy(
                                node -> apart ? List.of(node) : stateOf(status.nodes().get(node)),
                                LinkedHashMap::new,
                                Collectors.toList()))
                        .values()
                        .stream())
            .map(this::group)
            .toList());
  }

  private static List<?> stateOf(Status.NodeState node) {
    return List.of(
        node.on(),
        node.forwarding(),
        node.rails().stream().map(rail -> rail.link() + (rail.health() < FULL_HEALTH)).toList(),
        routes(node),
        imports(node));
  }

  private SiteMap.Group group(List<Integer> nodes) {
    Status.NodeState node = status.nodes().get(nodes.get(0));
    List<SiteMap.Note> notes = SiteMap.heading(scenario.nodes(), nodes);
    for (int ni = 0; ni < node.rails().size(); ni++) {
      Status.RailState rail = node.rails().get(ni);
      if (toneOf(rail) != Tone.PLAIN) {
        notes.set(
            ni + 1,
            new SiteMap.Note(
                notes.get(ni + 1).text()
                    + (nodes.size() == 1
                        ? trouble(rail)
                        : ", " + (rail.link().equals("up") ? "unhealthy" : rail.link())),
                toneOf(rail)));
      }
    }
    notes.add(
        !node.on()
            ? new SiteMap.Note("off", Tone.WRONG)
            : new SiteMap.Note(
                nodes.size() == 1
                    ? "JVM " + Objects.toString(node.pid(), "starting")
                    : nodes.size() + " JVMs",
                Tone.FAILED));
    if (node.on() && !node.forwarding() && scenario.nodes().isRouter(nodes.get(0))) {
      notes.add(new SiteMap.Note("does not forward", Tone.FAULT));
    }
    notes.addAll(routes(node));
    notes.addAll(imports(node));
    Tone tone =
        !node.on()
            ? Tone.WRONG
            : notes.stream()
                    .anyMatch(note -> note.tone() == Tone.FAULT || note.tone() == Tone.WRONG)
                ? Tone.FAULT
                : Tone.PLAIN;
    return new SiteMap.Group(
        nodes, tone, notes, node.rails().stream().map(LivePage::toneOf).toList());
  }

  private static Tone toneOf(Status.RailState rail) {
    return rail.link().matches("down|removed")
        ? Tone.WRONG
        : rail.link().equals("up") && rail.health() == FULL_HEALTH ? Tone.PLAIN : Tone.FAULT;
  }

  private static String trouble(Status.RailState rail) {
    return (rail.link().equals("up") ? "" : ", " + rail.link())
        + (rail.health() == FULL_HEALTH ? "" : ", health " + rail.health());
  }

  public static List<SiteMap.Note> rails(Status.NodeState node) {
    return node.rails().stream()
        .map(
            rail ->
                new SiteMap.Note(
                    rail.nid()
                        + (node.on() ? ", " + rail.link() + ", health " + rail.health() : ""),
                    toneOf(rail)))
        .toList();
  }

  public static List<SiteMap.Note> routes(Status.NodeState node) {
    return node.routes().stream()
        .collect(
            Collectors.groupingBy(
                route -> new Status.RouteState(route.net(), "", route.up()),
                LinkedHashMap::new,
                Collectors.mapping(Status.RouteState::gateway, Collectors.toList())))
        .entrySet()
        .stream()
        .map(
            way ->
                new SiteMap.Note(
                    Text.clipped(
                        "to %s by %s: %s"
                            .formatted(
                                way.getKey().net(),
                                Brackets.fold(way.getValue()),
                                way.getKey().up() ? "up" : "down")),
                    way.getKey().up() ? Tone.GOOD : Tone.WRONG))
        .toList();
  }

  public static List<SiteMap.Note> imports(Status.NodeState node) {
    return node.imports().stream()
        .collect(
            Collectors.groupingBy(
                Status.ImportStanding::state,
                LinkedHashMap::new,
                Collectors.mapping(Status.ImportStanding::server, Collectors.toList())))
        .entrySet()
        .stream()
        .map(
            state ->
                new SiteMap.Note(
                    Text.clipped(Brackets.fold(state.getValue()) + ": " + state.getKey()),
                    state.getKey().matches("FULL|IDLE") ? Tone.GOOD : Tone.FAULT))
        .toList();
  }
}
