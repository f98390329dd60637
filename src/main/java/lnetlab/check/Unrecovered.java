package lnetlab.check;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.Cache;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.host.IdleCheck;
import lnetlab.host.RunFact;
import lnetlab.lnet.HealthValue;
import lnetlab.lnet.PathStatus;
import lnetlab.result.ViolationKind;
import org.jspecify.annotations.Nullable;

/**
 * At the end of a site's run, no traffic is kept from a path that works. What a lasting fault
 * stands in the way of does not count, neither here nor as a hang.
 */
final class Unrecovered implements State {
  /** Something must be passed over in so many surveys in a row, since a status can also flicker. */
  private static final int SIGHTINGS = 3;

  /** The answers to the latest surveys since a fault began or ended, by node, the newest last. */
  private final Map<Integer, List<PathStatus>> standings = new TreeMap<>();

  private final LastingFaults faults = new LastingFaults();
  @PointInTime private long surveyedAt = Time.NEVER;

  /** The nodes that answered the latest survey. One that is off, paused or halted did not. */
  private final Map<Integer, PathStatus> latest = new TreeMap<>();

  @Cache private @Nullable WorkingPaths paths;

  void note(IdleCheck.Answer answer, ViolationLog log) {
    if (log.time != surveyedAt) {
      latest.clear();
    }
    surveyedAt = log.time;
    paths = null;
    latest.put(log.node, answer.standing());
    standings.merge(
        log.node,
        List.of(answer.standing()),
        (old, now) ->
            Stream.concat(old.stream().skip(old.size() < SIGHTINGS ? 0 : 1), now.stream())
                .toList());
  }

  void note(RunFact.FaultChanged edge, ViolationLog log) {
    faults.note(edge, log);
    if (log.scenario.faults().get(edge.fault()).span().every() == 0) {
      standings.clear();
    }
  }

  void note(FaultFired fired, ViolationLog log) {
    faults.note(fired, log);
  }

  void check(ViolationLog log) {
    List<PathStatus> own = standings.getOrDefault(log.node, List.of());
    PathStatus last = latest.get(log.node);
    Stream.ofNullable(last)
        .flatMap(standing -> standing.refusals().stream())
        .filter(
            refusal ->
                own.stream()
                    .allMatch(earlier -> earlier.refusals().stream().anyMatch(refusal::isLike)))
        .filter(refusal -> paths(log).suffersFrom(log.node, refusal))
        .map(Unrecovered::words)
        .distinct()
        .forEach(
            words ->
                log.violation(
                    ViolationKind.UNRECOVERED, OpId.NONE, OpId.NONE, log.nodeName() + words));
  }

  private static String words(PathStatus.Refusal refusal) {
    return switch (refusal.subject()) {
      case INTERFACE ->
          " still passes over its interface %s, which works but has a health of %d"
              .formatted(refusal.nid(), refusal.health());
      case PEER, DESTINATION ->
          " still passes over %s, which works but %s"
              .formatted(
                  refusal.nid(),
                  refusal.health() < HealthValue.FULL
                      ? "has a health of " + refusal.health()
                      : "is marked DOWN");
      case ROUTE ->
          " still has its route to %s through %s down, although that router works"
              .formatted(refusal.net(), refusal.nid());
    };
  }

  /** Whether something that never ends may keep this node's operation from ending. */
  boolean excusesHang(OpId op, ViolationLog log) {
    return log.scenario.ops().serversOf(log.scenario.ops().sourceOf(op).plan()).stream()
        .anyMatch(target -> paths(log).isObstructed(log.node, target));
  }

  /** Whether something that never ends may keep any transfer of this node from ending. */
  boolean isDisturbed(ViolationLog log) {
    return IntStream.range(0, log.scenario.nodes().size())
        .anyMatch(other -> other != log.node && paths(log).hasBrokenLink(log.node, other));
  }

  private WorkingPaths paths(ViolationLog log) {
    if (paths == null) {
      paths = new WorkingPaths(log.scenario, latest, faults.at(surveyedAt, log.scenario));
    }
    return paths;
  }
}
