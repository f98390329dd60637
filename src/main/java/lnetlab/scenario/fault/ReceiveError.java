package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpSelector;
import lnetlab.kernel.HostFault;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/** Fails the tagged receives that an operation has posted when it begins. */
public record ReceiveError(
    @Key(required = "first") String op,
    @Key(as = Scalar.ERRNO) @Nullable Integer errno,
    @Key(inline = true) Timing timing)
    implements Fault {
  @Override
  public FaultPlan plan(FaultPlanner planner) {
    OpSelector ops = planner.ops(op);
    return FaultPlan.inside(
        planner.nodesOf(ops),
        new HostFault.ReceiveError(
            planner.number(), ops, requireNonNullElse(errno, Errno.EIO.status())));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired();
  }

  @Override
  public Persistence persistence() {
    return timing.every() == null ? Persistence.PASSING : Persistence.INTERMITTENT;
  }

  @Override
  public String summary() {
    return new Summary(this).add(" of ", op).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new ReceiveError(rewrite.ops().apply(op), errno, rewrite.timing(timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<ReceiveError> type() {
      return ReceiveError.class;
    }

    @Override
    public Edges edges() {
      return Edges.TOLD;
    }

    @Override
    public boolean silences() {
      return false;
    }

    @Override
    public String assumption() {
      return "A posted receive can fail while its response is still to come.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      // A receive is posted for microseconds, which only a trigger can hit.
      return Optional.ofNullable(aim.transfer().bulk())
          .filter(bulk -> aim.transfer().first())
          .map(
              bulk ->
                  new ReceiveError(
                      aim.op(),
                      null,
                      Timing.from(new When.After(aim.op(), bulk.awaitedFrom(), null))));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.OnReceives(op -> new ReceiveError(op, null, Timing.ALWAYS));
    }
  }
}
