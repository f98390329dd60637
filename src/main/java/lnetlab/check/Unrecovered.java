package lnetlab.check;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.fault.Edges;
import lnetlab.fault.FaultInfo;
import lnetlab.host.RunFact;
import lnetlab.host.Survey;
import lnetlab.lnet.HealthValue;
import lnetlab.lnet.Standing;
import lnetlab.net.Partition;
import lnetlab.net.Side;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;

/**
 * At the end of a site's run, selection refuses nothing that works. What a fault that never ends
 * stands in the way of does not count, neither here nor as a hang.
 */
final class Unrecovered implements State {
  /** The answers to the latest survey, by node. A node that is off, paused or halted gave none. */
  private final Map<Integer, Standing> standings = new TreeMap<>();

  /** When each fault last had an effect, or never while it is in force. */
  private final Map<Integer, Long> lastEffect = new TreeMap<>();

  @PointInTime private long surveyedAt = Time.NEVER;

  void note(Survey.Answer answer, ViolationLog log) {
    if (log.time != surveyedAt) {
      standings.clear();
    }
    surveyedAt = log.time;
    standings.put(log.node, answer.standing());
  }

  void note(Fact fact, ViolationLog log) {
    if (fact instanceof RunFact.FaultChanged changed && changed.active()) {
      lastEffect.put(changed.fault(), Time.NEVER);
    } else if (fact instanceof RunFact.FaultChanged changed) {
      lastEffect.put(
          changed.fault(),
          log.scenario.faults().get(changed.fault()).span().every() == 0 ? -1 : log.time);
    } else if (fact instanceof FaultFired fired
        && log.scenario.faults().get(fired.fault()).edges() == Edges.NONE) {
      lastEffect.put(fired.fault(), log.time);
    }
  }

  void check(ViolationLog log) {
    Standing own = standings.get(log.node);
    for (Standing.Refusal refusal : own == null ? List.<Standing.Refusal>of() : own.refusals()) {
      InterfaceId other = log.scenario.plans().get(log.node).directory().find(refusal.nid());
      if (other.exists()
          && !isBlocked(log.node, other.node(), log)
          && works(
              refusal,
              requireNonNull(own),
              requireNonNull(standings.get(other.node())),
              isRouted(log.node, other.node(), log.scenario))) {
        log.violation(
            ViolationKind.UNRECOVERED, OpId.NONE, OpId.NONE, log.nodeName() + words(refusal));
      }
    }
  }

  private static String words(Standing.Refusal refusal) {
    return switch (refusal.subject()) {
      case INTERFACE ->
          " still passes over its interface "
              + refusal.nid()
              + ", which works but has a health of "
              + refusal.health();
      case PEER ->
          " still passes over "
              + refusal.nid()
              + ", which works but "
              + (refusal.health() < HealthValue.FULL
                  ? "has a health of " + refusal.health()
                  : "is marked DOWN");
      case ROUTE ->
          " still has its route to "
              + refusal.net()
              + " through "
              + refusal.nid()
              + " down, although that router works";
    };
  }

  /** A router rightly reports a net as DOWN from which nobody has a route back. */
  private static boolean works(
      Standing.Refusal refusal, Standing own, Standing other, boolean farAway) {
    boolean sharesNet = own.usable().stream().anyMatch(refusal.nid()::sharesNetWith);

    if (!other.usable().contains(refusal.nid())) {
      return false;
    }
    return refusal.subject() == Standing.Subject.ROUTE
        ? sharesNet
            && other.routing()
            && other.up().stream().anyMatch(nid -> nid.net().equals(refusal.net()))
        : sharesNet
            || (farAway
                && own.refusals().stream()
                    .noneMatch(each -> each.subject() == Standing.Subject.ROUTE));
  }

  /** Whether something that never ends may keep this node's operation from ending. */
  boolean excusesHang(OpId op, ViolationLog log) {
    int target = log.scenario.ops().sourceOf(op).plan().target();
    return isBlocked(log.node, target, log)
        || log.scenario.plans().stream()
            .filter(plan -> plan.site() != null && plan.site().forwarding())
            .anyMatch(router -> isBlocked(log.node, router.node(), log));
  }

  /** Whether something that never ends may keep any transfer of this node from ending. */
  boolean isDisturbed(ViolationLog log) {
    return IntStream.range(0, log.scenario.nodes().size())
        .anyMatch(other -> isBlocked(log.node, other, log));
  }

  private boolean isBlocked(int node, int other, ViolationLog log) {
    if (IntStream.of(node, other)
        .anyMatch(each -> !standings.containsKey(each) || standings.get(each).hasRules())) {
      return true;
    }
    // A fault that strikes single packets or comes in rounds is taken to go on if it did so lately.
    long lately = Math.max(0, surveyedAt - log.scenario.settle() / 2);
    return lastEffect.entrySet().stream()
        .filter(effect -> effect.getValue() >= lately)
        .anyMatch(
            effect ->
                comesBetween(
                    log.scenario.faults().get(effect.getKey()), node, other, log.scenario));
  }

  private static boolean comesBetween(FaultInfo fault, int node, int other, Scenario scenario) {
    if (fault.nodes().length == 0 && !fault.plan().partitions().isEmpty()) {
      return fault.plan().partitions().stream()
          .anyMatch(cut -> separates(cut, node, other, scenario));
    }
    boolean over = fault.span().every() == 0 && !fault.kind().rules().blocksUnseen();
    return !over && (fault.nodes().length == 0 || fault.actsOn(node) || fault.actsOn(other));
  }

  private static boolean separates(Partition cut, int node, int other, Scenario scenario) {
    return isRouted(node, other, scenario)
        || node == other
        || (touches(cut.first(), node, scenario) && touches(cut.second(), other, scenario))
        || (touches(cut.first(), other, scenario) && touches(cut.second(), node, scenario));
  }

  private static boolean touches(Side side, int node, Scenario scenario) {
    return IntStream.range(0, scenario.plans().get(node).nids().size())
        .anyMatch(ni -> side.contains(InterfaceId.of(node, ni)));
  }

  private static boolean isRouted(int node, int other, Scenario scenario) {
    return scenario.plans().get(node).nids().stream()
        .noneMatch(nid -> scenario.plans().get(other).nids().stream().anyMatch(nid::sharesNetWith));
  }
}
