package lnetlab.cluster;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.conduct.Director;
import lnetlab.conduct.Machinery;
import lnetlab.history.Fact;
import lnetlab.history.HistoryEntry;
import lnetlab.host.NodeMessage;
import lnetlab.host.NodePlan;
import lnetlab.link.Delivery;
import lnetlab.run.EmulatorFailure;
import lnetlab.run.Outcome;
import lnetlab.run.Progress;
import lnetlab.run.Referee;
import lnetlab.scenario.Scenario;
import lnetlab.time.Agenda;
import lnetlab.time.Event;
import lnetlab.time.Time;
import lnetlab.wire.Control;
import lnetlab.wire.RecordCodec;
import lnetlab.wire.Role;
import lnetlab.wire.Window;

/**
 * Runs a scenario on a {@link Fleet}. It finds the earliest pending event, grants a window as long
 * as the least latency, and waits for every fabric member to close it.
 */
public final class Conductor implements Machinery {
  private final Fleet fleet;
  private final Referee referee;
  private final Director director;
  private final List<String> members = new ArrayList<>();

  /** Events for nodes that began here or on a member other than the node's own. */
  private final Agenda mail = new Agenda();

  private final Map<Integer, long[]> durables = new HashMap<>();

  // What the next grant must say.
  private final Map<Integer, NodeMessage.Boot> boots = new TreeMap<>();
  private final List<Window.Power> power = new ArrayList<>();
  private final List<Window.Briefing> briefings = new ArrayList<>();
  private boolean momentsChanged = true;
  private long fabricNext = Time.NEVER;

  public Conductor(Scenario scenario, Fleet fleet, Referee referee) {
    this.fleet = fleet;
    this.referee = referee;
    director = new Director(scenario, this);
  }

  /** Gets every JVM started, and the fabric's cluster formed. */
  public void assemble(Progress progress) {
    Scenario scenario = director.scenario();
    List<Launcher.Seat> seats =
        Stream.concat(
                IntStream.range(0, scenario.members()).mapToObj(i -> fleet.seat(Role.FABRIC, i)),
                IntStream.range(0, scenario.nodes().size()).mapToObj(i -> fleet.seat(Role.NODE, i)))
            .toList();
    seats.forEach(fleet::fill);
    for (int i = 0; i < seats.size(); i++) {
      progress.report("Starting JVMs", i, seats.size());
      String address = fleet.awaitAddress(seats.get(i));
      if (i < scenario.members()) {
        members.add(address);
      }
    }
    for (int member = 0; member < members.size(); member++) {
      fleet.send(
          members.get(member),
          new Control.FabricSetup(members, member, scenario.nodes().size(), scenario.fabric()));
    }
    for (int ready = 0; ready < members.size(); ready++) {
      progress.report("Forming the fabric", ready, members.size());
      if (!(fleet.receive() instanceof Control.FabricReady)) {
        throw new EmulatorFailure("a fabric member spoke before its cluster had formed");
      }
    }
  }

  public Outcome runToEnd(Progress progress) {
    do {
      for (long start = nextTime(); start != Time.NEVER; start = nextTime()) {
        runWindow(start);
        referee.report(progress);
      }
    } while (director.abandonTrigger());
    if (director.isSettled(nextEvent())) {
      briefEveryNode(node -> new NodeMessage.Audit(director.lastFact()));
      exchange(0);
    }
    return referee.conclude(director, "cluster", fleet.processes());
  }

  /** A newly known moment can make a parked event the next one, so everyone must hear it first. */
  private long nextTime() {
    if (momentsChanged) {
      briefEveryNode(node -> new NodeMessage.Update(director.moments(), null));
      exchange(0);
    }
    return director.nextTime(nextEvent());
  }

  private long nextEvent() {
    return Math.min(fabricNext, mail.nextTime());
  }

  private void runWindow(long start) {
    if (director.nextEdge() == start) {
      director.advance(start);
    }
    boots.forEach(
        (node, boot) -> {
          power.add(new Window.Power(node, fleet.awaitAddress(fleet.seat(Role.NODE, node))));
          briefings.add(new Window.Briefing(node, boot));
        });
    boots.clear();
    exchange(Math.min(start + director.lookahead(), Math.min(director.nextEdge(), director.end())));
  }

  private void briefEveryNode(IntFunction<NodeMessage> message) {
    IntStream.range(0, director.scenario().nodes().size())
        .filter(director::isOn)
        .forEach(node -> briefings.add(new Window.Briefing(node, message.apply(node))));
  }

  /**
   * Grants a window and takes in its history. One that ends at 0 runs nothing, and only informs.
   */
  private void exchange(long end) {
    grant(end);
    List<Window.Report> reports = new ArrayList<>();
    List<HistoryEntry> ofPorts = new ArrayList<>();
    fabricNext = Time.NEVER;
    for (int left = members.size(); left > 0; left--) {
      Window.Closed closed = (Window.Closed) fleet.receive();
      fabricNext = Math.min(fabricNext, closed.next());
      reports.addAll(closed.reports());
      ofPorts.addAll(closed.history());
      closed.mail().forEach(this::schedule);
    }
    merge(reports, ofPorts).forEach(entry -> add(entry.time(), entry.node(), entry.fact()));
  }

  private void grant(long end) {
    List<Event> due = new ArrayList<>();
    while (mail.nextTime() < end) {
      due.add(mail.take());
    }
    for (int member = 0; member < members.size(); member++) {
      fleet.send(
          members.get(member),
          new Window.Grant(
              end,
              momentsChanged ? director.moments() : null,
              null,
              shareOf(member, power, Window.Power::node),
              shareOf(member, briefings, Window.Briefing::node),
              shareOf(member, due, Event::node)));
    }
    power.clear();
    briefings.clear();
    momentsChanged = false;
  }

  private <T> List<T> shareOf(int member, List<T> all, Function<T, Integer> node) {
    return all.isEmpty()
        ? List.of()
        : all.stream().filter(item -> node.apply(item) % members.size() == member).toList();
  }

  /** Puts a window's facts in the order of sim: by time, nodes before ports, and then by node. */
  private List<HistoryEntry> merge(List<Window.Report> reports, List<HistoryEntry> ofPorts) {
    List<HistoryEntry> entries = new ArrayList<>();
    reports.sort(Comparator.comparingInt(Window.Report::node));
    for (Window.Report encoded : reports) {
      NodeMessage.Report report = (NodeMessage.Report) RecordCodec.decode(encoded.bytes());
      durables.put(encoded.node(), report.durable());
      entries.addAll(report.history());
    }
    ofPorts.sort(Comparator.comparingInt(HistoryEntry::node));
    entries.addAll(ofPorts);
    entries.sort(Comparator.comparingLong(HistoryEntry::time));
    return entries;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    referee.add(time, node, fact);
    director.observe(time, node, fact);
  }

  @Override
  public void powerOn(NodePlan plan, int boot, long now) {
    fleet.fill(fleet.seat(Role.NODE, plan.node()));
    boots.put(
        plan.node(),
        new NodeMessage.Boot(
            plan, boot, now, durables.getOrDefault(plan.node(), new long[0]), director.moments()));
  }

  @Override
  public void powerOff(int node) {
    fleet.powerOff(fleet.seat(Role.NODE, node));
    boots.remove(node);
    power.add(new Window.Power(node, null));
    mail.removeIf(event -> Delivery.diesWith(node, event));
  }

  @Override
  public void schedule(Event event) {
    mail.add(event, director.moments());
  }

  @Override
  public void momentsChanged() {
    momentsChanged = true;
    mail.unpark(director.moments());
  }
}
