package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.app.lnetctl.Commands;
import lnetlab.core.time.Event;
import lnetlab.core.time.Time;
import lnetlab.io.Units;
import lnetlab.kernel.HostFault;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/**
 * Shuts nodes down cleanly and starts them again, a batch at a time. An {@code until} cuts that
 * short.
 */
public record Reboot(
    @Key(as = Scalar.NODE, required = "router") List<String> node,
    @Key(least = 1, most = Event.MAX_NODES, help = "How many nodes at a time. By default, all.")
        @Nullable Integer batch,
    @Key(as = Scalar.COMMAND, help = "The lines that each node runs first.") List<String> before,
    @Key(as = Scalar.DURATION, help = "From those lines to the shutdown.") @Nullable Long drain,
    @Key(as = Scalar.POSITIVE_DURATION, help = "From the shutdown to the boot.")
        @Nullable Long takes,
    @Key(as = Scalar.DURATION, help = "From the boot to the next batch.") @Nullable Long gap,
    @Nullable DriverSpec driver,
    @Key(inline = true) Timing timing)
    implements Fault {
  private static final long USUAL_LENGTH = 180 * Time.SECOND;

  private static Reboot of(List<String> node, @Nullable Long takes, Timing timing) {
    return new Reboot(node, null, List.of(), null, takes, null, null, timing);
  }

  @Override
  public FaultPlan plan(FaultPlanner planner) {
    int[] nodes = planner.nodes(node);
    planner
        .place()
        .get("before")
        .forEach(
            before,
            (line, place) -> {
              if (!Commands.isImmediate(CommandLine.parse(line))) {
                place.problem(
                    "this line waits for an answer or reads input; put it under 'commands'");
              }
            });
    long length = requireNonNullElse(takes, USUAL_LENGTH);
    Rollout rollout =
        new Rollout(
            nodes,
            requireNonNullElse(batch, Math.max(1, nodes.length)),
            requireNonNullElse(drain, 0L),
            Math.min(Time.SECOND, length / 2),
            length,
            requireNonNullElse(gap, 0L));
    if (rollout.drain() + length + rollout.gap()
        > Units.MAX_DURATION / Math.max(1, rollout.steps() / Rollout.Step.values().length)) {
      planner.place().problem("its batches span more than the limit of 10 years");
    }
    return FaultPlan.inside(nodes, new HostFault.Reboot(planner.number(), before, rollout.grace()))
        .booting(planner.upgrades(nodes, driver), rollout);
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.begun();
  }

  @Override
  public String summary() {
    return new Summary(this)
        .add(" of ", node)
        .add(", ", batch == null ? null : batch + " at a time")
        .toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new Reboot(
        node,
        batch,
        before,
        drain,
        takes,
        gap,
        driver == null ? null : rewrite.drivers().apply(driver),
        rewrite.timing(timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<Reboot> type() {
      return Reboot.class;
    }

    @Override
    public Edges edges() {
      return Edges.REBOOT;
    }

    @Override
    public boolean silences() {
      return true;
    }

    @Override
    public String assumption() {
      return "A node can be shut down cleanly at any moment, which takes it a second.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return Optional.of(
          of(
              List.of(aim.node()),
              Math.min(Units.MAX_DURATION, Math.max(aim.lasting(), aim.passage())),
              Timing.from(When.at(aim.at()))));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          scope.members().map(node -> of(scope.named(node), null, Timing.ALWAYS)).toList(), false);
    }
  }
}
