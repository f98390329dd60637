package lnetlab.explain.story;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.OpKind;
import lnetlab.check.Duplicates;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Units;
import lnetlab.kernel.HostFact;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.Tag;
import lnetlab.lnet.LnetFact;
import lnetlab.memory.MemoryFact;
import lnetlab.net.PacketFact;
import lnetlab.nic.NicFact;
import lnetlab.rpc.FileFact;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import lnetlab.whatif.SafeSettings;
import org.jspecify.annotations.Nullable;

/** Puts into words what happens to a few operations. */
final class Narrator implements History, DriverFact.Wording {
  private static final int MOST_CHANGES = 16;

  private record TagUse(int node, InterfaceId from, int endpoint, int tag) {}

  private record MemoryLine(int node, int index) {}

  private final Scenario scenario;
  private final Set<OpId> cast;
  private final List<Story.Line> lines = new ArrayList<>();

  private final Map<TagUse, OpId> lastHolders = new HashMap<>();
  private final Map<OpId, String> descriptions = new HashMap<>();
  private final List<Story.Line> failures = new ArrayList<>();
  private final Set<String> said = new HashSet<>();
  private final Map<Integer, MemoryWords> memories = new HashMap<>();
  private final Map<MemoryLine, Integer> memoryLines = new HashMap<>();

  /** The nodes whose interfaces and routes matter: those given, and those that the cast crosses. */
  private final Set<Integer> involved;

  /** Tags explain a violation, and only crowd the story of a safe run or of memory. */
  private final boolean tellsTags;

  private final Changes changes;
  private final RpcWords rpc;
  private final Duplicates duplicates = new Duplicates();

  Narrator(Outcome outcome, StorySubject about) {
    scenario = outcome.scenario();
    tellsTags =
        outcome.violations().stream().anyMatch(each -> !SafeSettings.mayPrevent(each, outcome));
    cast = about.operations();
    involved = new HashSet<>(about.nodes());
    changes = new Changes(scenario, about);
    rpc = new RpcWords(outcome, cast);
  }

  List<Story.Line> lines() {
    List<Story.Line> all = new ArrayList<>(lines);
    for (Changes.Placed change : changes.among(involved, MOST_CHANGES)) {
      all.add(change.position() + all.size() - lines.size(), change.line());
    }
    return all;
  }

  /** Those of its lines in which an operation fails. */
  List<Story.Line> failures() {
    return failures;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    boolean duplicate = duplicates.add(fact);
    if (fact instanceof LnetFact own) {
      if (scenario.nodes().hasSites()) {
        addOfLnet(time, node, own, duplicate);
      } else if (own instanceof LnetFact.ResponseTimedOut late && cast.contains(late.op())) {
        lines.add(
            new Story.Line(
                time, node, "LNet stops waiting for the response to " + name(late.op())));
      } else if (own instanceof LnetFact.CreditWait wait && cast.contains(wait.op())) {
        addOfLnet(time, node, own, false);
      }
      return;
    }
    if (fact instanceof MemoryFact memory) {
      addOfMemory(time, node, memory);
      return;
    }
    if (fact instanceof RpcFact own) {
      String told = rpc.of(node, own);
      if (told != null && (said.add(node + told) || own instanceof RpcFact.StateEntered)) {
        lines.add(new Story.Line(time, node, told));
      }
      return;
    }
    String text = words(time, node, fact);
    // Replays repeat themselves, and once is enough.
    if (text != null && said.add(text)) {
      Story.Line line = new Story.Line(time, fact instanceof PacketFact ? NO_NODE : node, text);
      lines.add(line);
      if (fact instanceof OpFact.OpEnded ended && ended.status() != 0) {
        failures.add(line);
      }
    }
  }

  /** A fact about more pages may lengthen an earlier line. */
  private void addOfMemory(long time, int node, MemoryFact fact) {
    MemoryWords words =
        memories.computeIfAbsent(
            node, unused -> new MemoryWords(scenario.memoryOf(node), scenario.ops()));
    int index = words.add(fact);
    if (index >= 0) {
      int position =
          memoryLines.computeIfAbsent(new MemoryLine(node, index), unused -> lines.size());
      if (position == lines.size()) {
        lines.add(new Story.Line(time, node, words.text(index)));
      } else {
        lines.set(position, new Story.Line(lines.get(position).time(), node, words.text(index)));
      }
    }
  }

  private void addOfLnet(long time, int node, LnetFact fact, boolean duplicate) {
    LnetWords words = new LnetWords(scenario);
    String text = words.ofMessage(fact, cast::contains);
    if (fact instanceof LnetFact.Dispatched sent && text != null) {
      InterfaceId hop = scenario.nodes().directory().find(sent.hop());
      involved.add(hop.exists() ? hop.node() : node);
    } else if (fact instanceof LnetFact.Change change) {
      changes.add(time, node, change, lines.size());
    } else if (fact instanceof LnetFact.Delivered delivered && cast.contains(delivered.op())) {
      // Otherwise the response, or the operation's end, says that it arrived.
      text =
          duplicate || delivered.envelope().header().cookie() == 0
              ? words.ofArrival(delivered, duplicate)
              : null;
    }
    if (text != null && said.add(node + text)) {
      involved.add(node);
      lines.add(new Story.Line(time, node, text));
    }
  }

  private @Nullable String words(long time, int node, Fact fact) {
    if (fact instanceof OpFact.OpStarted op && cast.contains(op.op())) {
      boolean inward = op.kind() == OpKind.GET || op.kind() == OpKind.READ;
      String what =
          op.kind()
              + (op.kind() == OpKind.PING || op.kind() == OpKind.FSYNC
                  ? ""
                  : " of " + Units.formatSize(op.size()))
              + (inward ? " from " : " to ")
              + scenario.nodes().name(op.target());
      descriptions.put(op.op(), what);
      involved.addAll(List.of(node, op.target()));
      return !tellsTags
              || op.kind().isFileIo()
              || scenario.nodes().hasSites()
              || !scenario.nodes().driver(node).isBulk(op.size())
          ? name(op.op())
              + (op.kind() == OpKind.FSYNC ? " starts, an " : " starts, a ")
              + descriptions.remove(op.op())
          : null;
    } else if (fact instanceof NicFact.ReceivePosted posted
        && tellsTags
        && cast.contains(posted.op())) {
      OpId last =
          lastHolders.put(
              new TagUse(node, posted.from(), posted.endpoint(), posted.tag()), posted.op());
      String what = descriptions.remove(posted.op());
      return name(posted.op())
          + (what == null ? "" : ", a " + what + ",")
          + " posts tag "
          + Tag.format(posted.tag())
          + (last == null ? "" : " again");
    } else if (fact instanceof NicFact.ReceiveMatched matched
        && tellsTags
        && cast.contains(matched.op())) {
      String response =
          matched.status() == 0
              ? matched.packet().toString()
              : "status " + Errno.describe(matched.status());
      return matched.op().equals(matched.cause())
          ? name(matched.op()) + " gets its own " + response
          : "the "
              + response
              + " for "
              + name(matched.cause())
              + ", sent "
              + rough(time - matched.posted())
              + " ago, matches the receive of "
              + name(matched.op());
    } else if (fact instanceof OpFact.OpEnded ended && cast.contains(ended.op())) {
      return name(ended.op())
          + (ended.status() == 0
              ? " reports success"
              : " fails with " + Errno.describe(ended.status()));
    } else if (fact instanceof PacketFact.PacketStruck struck && cast.contains(struck.op())) {
      String part =
          switch (struck.stage()) {
            case WIRE -> "";
            case ACK -> "the acknowledgement of ";
            case RECEIVE -> "the receiver's completion of ";
          };
      return part
          + "the "
          + struck.packet().toString()
          + " for "
          + name(struck.op())
          + (struck.dropped() ? " is lost" : " is held up");
    }
    return driverWords(fact);
  }

  private @Nullable String driverWords(Fact fact) {
    if (fact instanceof HostFact.Stalled stalled && cast.contains(stalled.op())) {
      return "the thread of " + name(stalled.op()) + " is preempted at " + stalled.point();
    } else if (fact instanceof FileFact.BlockStored stored
        && tellsTags
        && cast.contains(stored.op())) {
      return "block "
          + stored.block()
          + " of "
          + scenario.ops().fileName(stored.file())
          + " is stored for "
          + name(stored.op())
          + (stored.owner().equals(stored.op())
              ? ""
              : ", with the data of " + name(stored.owner()));
    } else if (fact instanceof FileFact.Resent resent && cast.contains(resent.op())) {
      return name(resent.op())
          + " is sent again to "
          + scenario.nodes().name(resent.server())
          + (resent.badChecksum() ? " after a bad checksum" : "");
    }
    return fact instanceof DriverFact own ? own.words(this) : null;
  }

  @Override
  public boolean follows(OpId op) {
    return cast.contains(op);
  }

  @Override
  public boolean toldOfTag(InterfaceId remote, IntPredicate tag) {
    return lastHolders.keySet().stream()
        .anyMatch(use -> use.from().equals(remote) && tag.test(use.tag()));
  }

  @Override
  public String name(InterfaceId remote) {
    return scenario.nodes().name(remote);
  }

  @Override
  public String name(OpId op) {
    return scenario.ops().name(op);
  }

  private static String rough(long duration) {
    long unit =
        duration >= 10 * Time.SECOND
            ? Time.SECOND
            : duration >= 10 * Time.MILLISECOND ? Time.MILLISECOND : Time.MICROSECOND;
    return Time.format(duration - duration % unit);
  }
}
