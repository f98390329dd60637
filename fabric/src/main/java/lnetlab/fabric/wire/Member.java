package lnetlab.fabric.wire;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.core.history.Fact;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.Agenda;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.net.FabricPlan;
import lnetlab.net.PacketChooser;
import lnetlab.net.Port;

/**
 * One fabric member's share of a window. It owns some nodes' ports, and holds what is on its way to
 * those nodes, so that it outlives them.
 */
public final class Member implements Environment {
  // A member that goes on by itself reports this often, so that the conductor reads as it works.
  private static final int MOST_WINDOWS = 256;
  private static final int MOST_REPORT_BYTES = 1 << 16;

  /** Reaches the other JVMs by their addresses. */
  public interface Sender {
    void send(String address, JvmMessage message);

    /** The JVM has ended, so nothing more need reach it. */
    void disconnect(String address);
  }

  /** What a node is given in the open window. */
  private static final class Inputs {
    final List<JvmMessage> instructions = new ArrayList<>();
    final List<Event> events = new ArrayList<>();
  }

  /** A node that has power. */
  private static final class Attached {
    final String address;
    long next = Time.NEVER;

    Attached(String address) {
      this.address = address;
    }
  }

  private final JvmControl.FabricSetup setup;
  private final String conductor;
  private final Sender sender;
  private final long lookahead;
  private final Map<Integer, Port> ports = new TreeMap<>();
  private final Map<Integer, Attached> attached = new TreeMap<>();
  private final Agenda deliveries = new Agenda();
  private final Agenda transits = new Agenda();
  private NamedTimes namedTimes = NamedTimes.EMPTY;

  // The window that is open.
  private final Map<Integer, Inputs> awaited = new TreeMap<>();
  private final List<List<Event>> handovers = new ArrayList<>();
  private final List<Window.Report> reports = new ArrayList<>();
  private final List<HistoryEntry> history = new ArrayList<>();
  private final List<Event> mail = new ArrayList<>();
  private final List<Integer> lostNodes = new ArrayList<>();
  private long end;
  private int parts;

  // The grant that is being worked off.
  private long limit;
  private int windows;
  private int reportBytes;

  public Member(JvmControl.FabricSetup setup, String conductor, Sender sender) {
    this.setup = setup;
    this.conductor = conductor;
    this.sender = sender;
    lookahead = setup.plan().links().leastLatency();
    setup.members().forEach(unused -> handovers.add(new ArrayList<>()));
    for (int node = setup.member(); node < setup.nodes(); node += setup.members().size()) {
      ports.put(node, new Port(node, setup.plan(), this, PacketChooser.NONE));
    }
  }

  /** Takes a message from the conductor, another member, or one of this member's nodes. */
  public void take(String from, Window message) {
    if (message instanceof Window.Grant grant) {
      onGrant(grant);
    } else if (message instanceof Window.Worked worked) {
      onWorked(from, worked);
    } else if (message instanceof Window.Handover handover) {
      onHandover(handover);
    } else {
      onLost((Window.Lost) message);
    }
  }

  private void onGrant(Window.Grant grant) {
    end = grant.end();
    limit = grant.limit();
    windows = 0;
    reportBytes = 0;
    if (grant.namedTimes() != null) {
      namedTimes = grant.namedTimes();
      deliveries.unpark(namedTimes);
    }
    FabricPlan plan = grant.plan();
    if (plan != null) {
      ports.values().forEach(port -> port.replan(plan));
    }
    grant.power().forEach(this::switchPower);
    grant.mail().forEach(event -> deliveries.add(event, namedTimes));
    grant.instructions().stream()
        .filter(instruction -> attached.containsKey(instruction.node()))
        .forEach(
            instruction -> inputsOf(instruction.node()).instructions.add(instruction.content()));
    wakeNodes();
  }

  private void wakeNodes() {
    while (deliveries.nextTime() < end) {
      deliver(deliveries.take());
    }
    attached.forEach(
        (node, state) -> {
          if (state.next < end || awaited.containsKey(node)) {
            Inputs inputs = inputsOf(node);
            sender.send(state.address, new Window.Work(end, inputs.instructions, inputs.events));
          }
        });
    handOverIfAllAnswered();
  }

  private void switchPower(Window.Power power) {
    detach(power.node());
    if (power.address() != null) {
      attached.put(power.node(), new Attached(power.address()));
    }
  }

  private void detach(int node) {
    Attached gone = attached.remove(node);
    if (gone != null) {
      sender.disconnect(gone.address);
    }
  }

  private void deliver(Event event) {
    if (attached.containsKey(event.node())) {
      inputsOf(event.node()).events.add(event);
      return;
    }
    Event bounced = Port.bounce(event);
    if (bounced != null) {
      transits.add(bounced, namedTimes);
    }
  }

  private Inputs inputsOf(int node) {
    return awaited.computeIfAbsent(node, unused -> new Inputs());
  }

  private void onWorked(String address, Window.Worked worked) {
    for (int node : awaited.keySet()) {
      Attached state = requireNonNull(attached.get(node));
      if (state.address.equals(address)) {
        awaited.remove(node);
        state.next = worked.next();
        reports.add(new Window.Report(node, worked.report()));
        reportBytes += worked.report().length;
        worked.transits().forEach(event -> handovers.get(ownerOf(event)).add(event));
        handOverIfAllAnswered();
        return;
      }
    }
  }

  /** A node that has not answered was off for this window, and what it was sent bounces. */
  private void onLost(Window.Lost lost) {
    Inputs inputs = awaited.remove(lost.node());
    if (inputs != null) {
      detach(lost.node());
      lostNodes.add(lost.node());
      inputs.events.forEach(this::deliver);
      handOverIfAllAnswered();
    }
  }

  private void handOverIfAllAnswered() {
    if (!awaited.isEmpty()) {
      return;
    }
    for (int member = 0; member < handovers.size(); member++) {
      if (member != setup.member()) {
        sender.send(
            setup.members().get(member),
            new Window.Handover(handovers.set(member, new ArrayList<>())));
      }
    }
    onHandover(new Window.Handover(handovers.set(setup.member(), new ArrayList<>())));
  }

  /** The ports run once every member, this one too, has handed over. */
  private void onHandover(Window.Handover handover) {
    handover.transits().forEach(event -> transits.add(event, namedTimes));
    if (++parts < handovers.size()) {
      return;
    }
    parts = 0;
    while (transits.nextTime() < end) {
      Event event = transits.take();
      requireNonNull(ports.get(event.node())).step(event);
    }
    long next =
        attached.values().stream()
            .mapToLong(state -> state.next)
            .reduce(Math.min(deliveries.nextTime(), transits.nextTime()), Math::min);
    if (next < limit && ++windows < MOST_WINDOWS && reportBytes < MOST_REPORT_BYTES) {
      end = Math.min(next + lookahead, limit);
      wakeNodes();
    } else {
      close(next);
    }
  }

  private void close(long next) {
    sender.send(conductor, new Window.Closed(next, reports, history, mail, lostNodes));
    reports.clear();
    history.clear();
    mail.clear();
    lostNodes.clear();
  }

  private int ownerOf(Event event) {
    return event.node() % handovers.size();
  }

  @Override
  public void schedule(Event event) {
    if (ownerOf(event) != setup.member()) {
      mail.add(event);
    } else {
      (event.isOnPort() ? transits : deliveries).add(event, namedTimes);
    }
  }

  @Override
  public NamedTimes namedTimes() {
    return namedTimes;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    history.add(new HistoryEntry(time, node, fact));
  }
}
