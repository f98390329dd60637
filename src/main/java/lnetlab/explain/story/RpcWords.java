package lnetlab.explain.story;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Names;
import lnetlab.rpc.FilePlan;
import lnetlab.rpc.ImportState;
import lnetlab.rpc.Opcode;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** The RPC layer's part of a story: what befell some operations, and their clients' imports. */
final class RpcWords {
  private record Pair(int client, int target) {}

  private final Scenario scenario;
  private final Set<OpId> cast;
  private final Set<Pair> followed = new HashSet<>();
  private final Map<Pair, ImportState> told = new HashMap<>();

  RpcWords(Outcome outcome, Set<OpId> cast) {
    scenario = outcome.scenario();
    this.cast = cast;
    cast.stream()
        .map(scenario.ops()::sourceOf)
        .forEach(source -> followed.add(new Pair(source.initiator(), source.plan().target())));
    outcome.result().evictions().stream()
        .limit(1)
        .forEach(
            first -> followed.add(new Pair(numberOf(first.client()), numberOf(first.server()))));
  }

  private int numberOf(String node) {
    return scenario.nodes().named(node).members(scenario.nodes().size())[0];
  }

  @Nullable String of(int node, RpcFact fact) {
    String target = FilePlan.nameOf(scenario.target(fact.target()).index());
    Pair own = new Pair(node, fact.target());
    if (fact instanceof RpcFact.StateEntered entered && followed.contains(own)) {
      return ofState(own, entered, target);
    } else if (fact instanceof RpcFact.Expired expired
        && (cast.contains(expired.op())
            || (expired.opcode() == Opcode.PING && told.get(own) == ImportState.FULL))) {
      return (expired.op().isNone()
              ? "a ping to " + target
              : "the request of " + name(expired.op()))
          + switch (expired.why()) {
            case SLOW_REPLY ->
                " has had no reply for " + Time.format(expired.deadline() - expired.sent());
            case SENT_DELAY ->
                " is still unsent after " + Time.format(expired.deadline() - expired.sent());
            case NETWORK_ERROR -> " meets an error in LNet";
          };
    } else if (fact instanceof RpcFact.Discarded lost && followed.contains(own)) {
      return "writes to "
          + scenario.ops().fileName(lost.file())
          + " that had succeeded are discarded";
    }
    return followed.stream().anyMatch(each -> each.target == fact.target())
        ? ofServer(fact, target)
        : null;
  }

  /** The connects of one outage take no lines of their own. */
  private @Nullable String ofState(Pair own, RpcFact.StateEntered entered, String target) {
    ImportState before = told.getOrDefault(own, ImportState.FULL);
    String text =
        switch (entered.state()) {
          case DISCONN -> "the connection to " + target + " is lost";
          case REPLAY ->
              "it connects to "
                  + target
                  + " at "
                  + entered.peer()
                  + ", which is in recovery, and replays";
          case EVICTED -> "it connects to " + target + ", and learns that it was evicted";
          case FULL -> "the connection to " + target + " is restored";
          default -> null;
        };
    if (text != null) {
      told.put(own, entered.state());
    }
    return entered.state() == before ? null : text;
  }

  private @Nullable String ofServer(RpcFact fact, String target) {
    if (fact instanceof RpcFact.EarlyReply early && cast.contains(early.op())) {
      return "early replies ask for more time for " + name(early.op());
    } else if (fact instanceof RpcFact.Unanswered dropped && cast.contains(dropped.op())) {
      return "a request of "
          + name(dropped.op())
          + " is dropped: "
          + switch (dropped.why()) {
            case OLD_CONNECTION -> "it is from an old connection";
            case ANSWERED -> "the client has had its answer";
            case DUPLICATE -> "its original is still here";
            case PAST_DEADLINE -> "it is past its deadline";
          };
    } else if (fact instanceof RpcFact.BulkFailed failed && cast.contains(failed.op())) {
      return "the bulk of "
          + name(failed.op())
          + " is given up after "
          + switch (failed.why()) {
            case TIMEOUT -> failed.seconds() + "s";
            case NETWORK_ERROR -> "an error in LNet";
            case RECONNECT -> "a reconnect";
            case EVICTION -> "an eviction";
          }
          + ", with no reply";
    } else if (fact instanceof RpcFact.CalledBack called
        && (cast.contains(called.op())
            || followed.contains(new Pair(called.client().node(), fact.target())))) {
      return "it asks "
          + scenario.nodes().name(called.client().node())
          + " for its lock on "
          + scenario.ops().fileName(called.file())
          + ", which "
          + name(called.op())
          + " needs";
    } else if (fact instanceof RpcFact.Evicted evicted
        && followed.contains(new Pair(evicted.client().node(), fact.target()))) {
      return "it evicts "
          + scenario.nodes().name(evicted.client().node())
          + ", by the "
          + Names.of(evicted.timer())
          + " timer that began at "
          + Time.format(evicted.since());
    } else if (fact instanceof RpcFact.TargetMounted mounted) {
      return "it mounts " + target + ", and waits for " + Names.count(mounted.clients(), "client");
    } else if (fact instanceof RpcFact.RecoveryBegan began) {
      return "the recovery of " + target + " begins, with a window of " + began.window() + "s";
    } else if (fact instanceof RpcFact.RecoveryEnded over) {
      return "the recovery of "
          + target
          + " ends, with "
          + Names.count(over.recovered(), "client")
          + " back and "
          + over.evicted()
          + " evicted";
    }
    return null;
  }

  private String name(OpId op) {
    return scenario.ops().name(op);
  }
}
