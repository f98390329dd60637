package lnetlab.engine.assess;

import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.BadInput;
import lnetlab.result.Assessment;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.LinkChoice;
import lnetlab.scenario.fault.LinkDown;
import lnetlab.scenario.fault.PowerOff;
import lnetlab.scenario.fault.Timing;
import lnetlab.scenario.spec.When;

/**
 * What an assessment tries.
 *
 * @param given the scenario as the user has it
 * @param site the same with no faults of its own
 * @param lengths of the outages, the shortest first
 */
public record AssessmentPlan(Scenario given, Scenario site, List<Long> lengths) {
  public static final List<Long> USUAL_LENGTHS = List.of(30 * Time.SECOND, 10 * Time.MINUTE);

  private static final int MOST_LENGTHS = 20;
  private static final long LONGEST = 24 * Time.HOUR;

  public static AssessmentPlan of(Scenario given, List<Long> lengths) {
    if (lengths.isEmpty()
        || lengths.size() > MOST_LENGTHS
        || lengths.stream().anyMatch(length -> length <= 0 || length > LONGEST)) {
      throw new BadInput(
          "--outage takes from 1 to " + MOST_LENGTHS + " lengths, each above 0 and up to 24h");
    }
    if (given.file().workload().isEmpty()) {
      throw new BadInput(
          given.origin().top().line()
              + ": there is no workload, so no job could notice anything; add one, or import the site with --servers");
    }
    Scenario site =
        given.edit(
            draft -> {
              draft.faults.clear();
              draft.chaos = null;
              draft.expect = null;
              draft.name = given.name();
            });
    return new AssessmentPlan(
        given, WorkloadStart.checkBefore(site), lengths.stream().distinct().sorted().toList());
  }

  long longest() {
    return lengths.get(lengths.size() - 1);
  }

  /** The site with one outage. It never ends if its length is 0. */
  Scenario with(Assessment.Kind kind, String target, long at, long length) {
    Timing timing =
        length == 0 ? Timing.from(When.at(at)) : Timing.between(When.at(at), When.at(at + length));
    Fault fault =
        switch (kind) {
          case NODE -> new PowerOff(List.of(target), null, timing);
          case LINK -> LinkDown.of(Nid.parse(target), timing);
          case SWITCH -> new LinkDown(LinkChoice.ofSwitch(target), timing);
        };
    return site.edit(draft -> draft.faults.add(fault));
  }

  /** The run that this row tells of. */
  public Scenario scenarioOf(Assessment.Outage outage) {
    return with(
        outage.kind(),
        outage.target(),
        Time.ofSeconds(outage.at()),
        Time.ofSeconds(outage.seconds()));
  }

  /**
   * As many of these threads as the heap has room for. A run's needs grow with its nodes and their
   * pairs.
   */
  public int fitting(int threads) {
    long each =
        100_000_000L + 60_000L * site.ops().sources().size() + 100_000L * site.nodes().size();
    return (int) Math.max(1, Math.min(threads, Runtime.getRuntime().maxMemory() / each));
  }
}
