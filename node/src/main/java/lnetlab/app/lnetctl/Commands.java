package lnetlab.app.lnetctl;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Action;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.PingInfo;
import lnetlab.net.Content;

/** Runs a node's commands when they fall due. None waits for another. */
public final class Commands implements BufferOwner, Shared {
  /** Starts the node's command at this index. */
  public record Due(int index) implements Action {}

  /** The buffer of the ping or discovery that the command at this index waits for. */
  public record Reply(int index) implements Buffer {
    @Override
    public OpId op() {
      return OpId.NONE;
    }

    @Override
    public int size() {
      return PingInfo.MOST_BYTES;
    }
  }

  /** Within an instant, commands come in their own order and before operations. */
  private static final int FIRST_PLACE = -(1 << 20);

  private final Kernel kernel;
  private final Lnet lnet;
  private final Map<Integer, Probe> probes = new TreeMap<>();
  private final Globals globals = new Globals();

  @NotHashed("it never changes in a search")
  private List<CommandPlan> plans = List.of();

  public Commands(Kernel kernel, Lnet lnet) {
    this.kernel = kernel;
    this.lnet = lnet;
  }

  /**
   * Schedules the commands that are new in this list. One that fell due before this boot is left
   * out.
   */
  public void plan(List<CommandPlan> all) {
    for (int index = plans.size(); index < all.size(); index++) {
      int at = all.get(index).at();
      if (kernel.timeOf(at) >= kernel.now()) {
        kernel.atFixedPlace(kernel.now(), at, FIRST_PLACE + index, new Due(index));
      }
    }
    plans = all;
  }

  public void onDue(Due due) {
    CommandPlan plan = plans.get(due.index());
    kernel.note(new CommandFact.CommandStarted(plan.number(), plan.line()));
    Request request = CommandLine.parse(plan.line());
    if (request instanceof Request.OfTargets targets) {
      probes.put(due.index(), new Probe(targets));
      goOn(due.index());
    } else {
      kernel.note(new CommandFact.CommandEnded(plan.number(), answer(request)));
    }
  }

  private Answer answer(Request request) {
    if (request instanceof Request.OfNets nets) {
      return new NetCommands(lnet).answer(nets);
    } else if (request instanceof Request.OfPeers peers) {
      return new PeerCommands(lnet).answer(peers);
    } else if (request instanceof Request.OfRoutes routes) {
      return new RouteCommands(lnet).answer(routes);
    } else if (request instanceof Request.OfPolicies policies) {
      return new PolicyCommands(lnet).answer(policies);
    } else if (request instanceof Request.OfRules rules) {
      return new RuleCommands(lnet).answer(rules);
    } else if (request instanceof Request.OfCounts counts) {
      return new CountCommands(lnet).answer(counts);
    } else if (request instanceof Request.SetTunable set) {
      return globals.set(set, lnet);
    } else if (request instanceof Request.GlobalShow) {
      return globals.show(lnet);
    } else if (request instanceof Request.SetFailLoc set) {
      lnet.control().setFailLoc(set.word(), set.value());
      return Answer.SILENT;
    }
    return export(((Request.Export) request).backup());
  }

  private Answer export(boolean backup) {
    RouteCommands routes = new RouteCommands(lnet);
    return new NetCommands(lnet)
        .export(backup)
        .then(routes.export(backup))
        .then(new PeerCommands(lnet).export(backup))
        .then(routes.routing(backup))
        .then(globals.show(lnet))
        .then(new PolicyCommands(lnet).show(Request.UNSET));
  }

  private void goOn(int index) {
    Probe probe = requireNonNull(probes.get(index));
    if (!probe.askNext(lnet, kernel.now(), new Reply(index))) {
      probes.remove(index);
      kernel.note(new CommandFact.CommandEnded(plans.get(index).number(), probe.answer()));
    }
  }

  @Override
  public Content read(Buffer buffer) {
    return Content.blank(buffer.size());
  }

  @Override
  public void write(Buffer buffer, Content content) {
    Probe probe = probes.get(((Reply) buffer).index());
    if (probe != null && content.detail() instanceof PingInfo info) {
      probe.onInfo(info);
    }
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    int index = ((Reply) buffer).index();
    requireNonNull(probes.get(index)).onEnded(lnet, status, health);
    goOn(index);
  }
}
