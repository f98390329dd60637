package lnetlab.output.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.explain.Episode;
import lnetlab.explain.story.Story;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.lnd.Tag;
import lnetlab.nic.NicFact;
import lnetlab.scenario.Scenario;

/** Turns what a {@link Recorder} kept into what the charts draw. */
final class RunTimeline {
  private static final int MOST_IDLE_LANES = 6;

  private final Scenario scenario;
  private final long end;
  private final List<Integer> nodes;
  private final Timeline timeline;

  private RunTimeline(
      Scenario scenario, Recorder recorder, List<RecordedTn> drawn, List<Violation> violations) {
    this.scenario = scenario;
    end = recorder.now;
    Set<Integer> busy = new TreeSet<>();
    drawn.forEach(tn -> busy.add(tn.node));
    drawn.stream()
        .map(tn -> tn.made.remote())
        .filter(InterfaceId::exists)
        .forEach(remote -> busy.add(remote.node()));
    recorder.site.nodes().forEach(busy::add);
    recorder.marks.forEach(mark -> busy.add(mark.lane()));
    violations.stream().map(Violation::node).filter(node -> node >= 0).forEach(busy::add);
    if (scenario.nodes().size() <= MOST_IDLE_LANES || busy.isEmpty()) {
      IntStream.range(0, Math.min(MOST_IDLE_LANES, scenario.nodes().size())).forEach(busy::add);
    }
    nodes = scenario.nodes().hasSites() ? alongNets(busy) : List.copyOf(busy);
    timeline = new Timeline(nodes.stream().map(this::heading).toList());
  }

  /** Puts each router between the nets that it joins. */
  private List<Integer> alongNets(Set<Integer> busy) {
    List<Net> nets = SiteMap.netsInOrder(scenario.nodes(), busy);
    return busy.stream()
        .sorted(
            Comparator.comparingDouble(
                node -> netsOf(node).mapToInt(nets::indexOf).average().orElseThrow()))
        .toList();
  }

  private Stream<Net> netsOf(int node) {
    return SiteMap.netsOf(scenario.nodes(), node).stream();
  }

  /** A node with several interfaces has a line for each, with the number that arrows call it by. */
  private String heading(int node) {
    List<Nid> nids = scenario.nodes().nids(node);
    return scenario.nodes().name(node)
        + (nids.size() == 1
            ? "  " + nids.get(0)
            : IntStream.range(0, nids.size())
                .mapToObj(ni -> "\n[" + (ni + 1) + "] " + nids.get(ni))
                .collect(Collectors.joining()));
  }

  /** The interfaces at both ends of a packet, if either node had a choice. */
  private String rails(InterfaceId from, InterfaceId to) {
    if (!to.exists()) {
      return "";
    }
    Set<Net> shared =
        netsOf(from.node())
            .filter(net -> scenario.nodes().isOn(to.node(), net))
            .collect(Collectors.toSet());
    long ends =
        Stream.of(from, to)
            .flatMap(end -> scenario.nodes().nids(end.node()).stream())
            .filter(nid -> shared.contains(nid.net()))
            .count();
    return ends > 2 ? " [" + (from.index() + 1) + "]→[" + (to.index() + 1) + "]" : "";
  }

  /** The episodes and the strikes are of the faults to show besides those that the recorder saw. */
  static Timeline of(
      Scenario scenario,
      Recorder recorder,
      List<Violation> violations,
      List<Episode> episodes,
      List<Story.Line> strikes) {
    List<RecordedTn> drawn =
        recorder.transactions.stream().filter(RecordedTn::isWorthDrawing).toList();
    RunTimeline builder = new RunTimeline(scenario, recorder, drawn, violations);
    episodes.forEach(builder::add);
    strikes.forEach(
        line -> builder.mark(Timeline.NO_TN, line.node(), line.time(), line.text(), Tone.FAULT));
    recorder.marks.stream().filter(mark -> mark.tone() == Tone.PLAIN).forEach(builder::mark);
    drawn.forEach(builder::add);
    recorder.site.among(Set.copyOf(builder.nodes)).forEach(builder::mark);
    recorder.marks.stream().filter(mark -> mark.tone() != Tone.PLAIN).forEach(builder::mark);
    for (Violation violation : violations) {
      builder.mark(
          Timeline.NO_TN,
          violation.node(),
          violation.time(),
          Names.of(violation.kind())
              + (violation.op().isNone() ? "" : " in " + builder.name(violation.op())),
          Tone.WRONG);
    }
    builder.timeline.marks().sort(Comparator.comparingLong(Timeline.Mark::time));
    return builder.timeline;
  }

  /** A node with no lane gives -1, which is all lanes. */
  private void mark(int tn, int node, long time, String label, Tone tone) {
    timeline.marks().add(new Timeline.Mark(tn, nodes.indexOf(node), time, label, tone));
  }

  private void mark(Timeline.Mark ofNode) {
    mark(ofNode.tn(), ofNode.lane(), ofNode.time(), ofNode.label(), ofNode.tone());
  }

  private void add(Episode episode) {
    int[] struck = scenario.faults().get(episode.fault()).nodes();
    for (Story.Line edge : Story.edges(episode, scenario)) {
      int node = struck.length == 1 ? struck[0] : History.NO_NODE;
      mark(Timeline.NO_TN, node, edge.time(), edge.text(), Tone.FAULT);
    }
    IntStream.range(0, nodes.size())
        .filter(lane -> RunMap.strikes(scenario.faults().get(episode.fault()), nodes.get(lane)))
        .forEach(
            lane ->
                timeline.shades().add(new Timeline.Shade(lane, episode.from(), episode.until())));
  }

  private String name(OpId op) {
    return op.isNone() ? "the driver" : scenario.ops().name(op);
  }

  private void add(RecordedTn tn) {
    int index = timeline.transactions().size();
    String op = name(tn.made.op());
    long over = Math.min(tn.end, end);
    boolean wrong = tn.wrong || tn.sent.stream().anyMatch(sent -> sent.misdelivered);
    Tone tone = wrong ? Tone.WRONG : tn.freed && tn.status == 0 ? Tone.GOOD : Tone.FAILED;
    List<List<String>> states =
        new ArrayList<>(List.of(List.of("time", "state", "event", "status")));
    states.addAll(tn.states);
    timeline
        .transactions()
        .add(
            new Timeline.Tn(
                nodes.indexOf(tn.node),
                op
                    + ": "
                    + tn.made.title()
                    + ", "
                    + (tn.made.initiator() ? "initiator" : "target")
                    + " on "
                    + scenario.nodes().name(tn.node),
                tn.start,
                over,
                tone,
                new Report.Grid("", states),
                tn.lines));
    if (tn.receive != null) {
      mark(
          index,
          tn.node,
          tn.receivePosted,
          op + " posts tag " + Tag.format(tn.receive.tag()),
          Tone.PLAIN);
      timeline
          .holds()
          .add(
              new Timeline.Hold(
                  index,
                  tag(tn.receive.tag(), tn.node, tn.receive.endpoint(), tn.made.remote().node()),
                  false,
                  tn.receivePosted,
                  Math.min(tn.receiveEnded, over),
                  "receive of " + op,
                  tone));
    }
    if (tn.timedOut != Time.NEVER) {
      mark(index, tn.node, tn.timedOut, op + " times out", Tone.FAILED);
    }
    // A transaction is one hop of one message, and need not end as its operation does.
    if (tn.freed && tn.status != 0 && (scenario.hasSites() || tn.made.isHandshake())) {
      String what = tn.made.isHandshake() ? "hello" : "transfer";
      mark(
          index,
          tn.node,
          tn.end,
          what + " for " + op + " fails " + Errno.describe(tn.status),
          tone);
    }
    tn.sent.forEach(sent -> addPacket(index, tn, sent, op));
  }

  private void addPacket(int index, RecordedTn tn, RecordedTn.Sent sent, String op) {
    NicFact.PacketPosted packet = sent.packet;
    boolean landed = sent.landed != Time.NEVER;
    long ended = landed ? sent.landed : Math.min(tn.end, end);
    Tone tone =
        sent.misdelivered
            ? Tone.WRONG
            : !landed ? Tone.FAILED : sent.struck ? Tone.FAULT : Tone.PLAIN;
    String label =
        (packet.status() == 0 ? packet.packet().toString() : "status " + packet.status())
            + " for "
            + op;
    String delay =
        sent.misdelivered ? ", lands " + Durations.rough(ended - sent.posted) + " later" : "";
    timeline
        .arrows()
        .add(
            new Timeline.Arrow(
                index,
                nodes.indexOf(tn.node),
                nodes.indexOf(packet.to().exists() ? packet.to().node() : tn.node),
                sent.posted,
                ended,
                landed,
                label + rails(InterfaceId.of(tn.node, packet.ni()), packet.to()) + delay,
                tone));
    if (packet.packet().isTagged()) {
      timeline
          .holds()
          .add(
              new Timeline.Hold(
                  index,
                  tag(packet.tag(), packet.to().node(), tn.responseEndpoint, tn.node),
                  true,
                  sent.posted,
                  ended,
                  label,
                  tone));
    }
  }

  private String tag(int tag, int initiator, int endpoint, int target) {
    return "tag "
        + Tag.format(tag)
        + " of "
        + scenario.nodes().name(initiator)
        + ", endpoint "
        + endpoint
        + ", for "
        + scenario.nodes().name(target);
  }
}
