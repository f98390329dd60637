package lnetlab.engine.live;

import java.util.List;
import java.util.stream.IntStream;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.app.lnetctl.Request;
import lnetlab.core.time.Time;
import lnetlab.engine.cluster.Conductor;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.lnd.DriverView;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.Command;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.OperationSpec;

/** Turns a user's orders into edits of the recording, and has the conductor take them on. */
record Editor(Recording recording, Conductor conductor, Journal journal, Execs execs) {
  Order.Done start(OperationSpec entry, long now) {
    conductor.replan(recording.append(entry, now));
    List<OpTable.Source> sources = recording.scenario().ops().sources();
    String id = sources.get(sources.size() - 1).entry().id();
    return new Order.Done(Time.seconds(now), "added the operation " + id, null, id);
  }

  Order.Done inject(Fault fault, long now) {
    conductor.replan(recording.append(fault, now));
    return addedFault(now);
  }

  Order.Done clear(int fault, long now) {
    conductor.replan(recording.clear(fault, now, conductor.scheduler().namedTimes()));
    return new Order.Done(Time.seconds(now), "cleared " + journal.describe(fault), null, null);
  }

  Order.Done powerOff(String name, long now) {
    List<Integer> nodes = nodesCalled(name);
    if (nodes.stream().noneMatch(node -> outagesOf(List.of(node), now).isEmpty())) {
      throw new BadInput(name + " is off already");
    }
    conductor.replan(recording.powerOff(name, now));
    return addedFault(now);
  }

  Order.Done powerOn(String name, long now) {
    List<Integer> nodes = nodesCalled(name);
    List<FaultInfo> outages = outagesOf(nodes, now);
    if (outages.isEmpty()) {
      throw new BadInput(name + " is on already");
    }
    for (FaultInfo outage : outages) {
      if (!IntStream.of(outage.nodes()).allMatch(nodes::contains)) {
        throw new BadInput(
            journal.describe(outage.number())
                + ", holds other nodes off too; end it with 'lnetlab ctl clear "
                + outage.number()
                + "'");
      }
    }
    outages.forEach(outage -> clear(outage.number(), now));
    return new Order.Done(Time.seconds(now), "powered on " + name, null, null);
  }

  Command exec(Order.Exec order, long now, boolean paused) {
    Request request;
    try {
      request = CommandLine.parse(order.line());
    } catch (IllegalArgumentException lacking) {
      throw new BadInput(Names.printable(String.valueOf(lacking.getMessage())));
    }
    int node = nodeCalled(order.node());
    if (!outagesOf(List.of(node), now).isEmpty()) {
      throw new BadInput(order.node() + " is off, and so runs nothing");
    }
    if (execs.isHalted(node)) {
      throw new BadInput(order.node() + " has halted with an LBUG, and so runs nothing");
    }
    if (paused && request instanceof Request.OfTargets) {
      throw new BadInput(
          "this command takes virtual time, which stands still; first give 'lnetlab ctl speed 1'");
    }
    conductor.replan(
        recording.append(new CommandEntry(null, null, List.of(order.node()), order.line()), now));
    List<Command> commands = recording.scenario().commands();
    return commands.get(commands.size() - 1);
  }

  NodeReport show(String name, long now) {
    int node = nodeCalled(name);
    DriverView view = conductor.inspect(node);
    if (view == null) {
      throw new BadInput(name + " is off, and so holds nothing");
    }
    return NodeReport.of(recording.scenario(), node, now, view);
  }

  private int nodeCalled(String name) {
    List<Integer> nodes = nodesCalled(name);
    if (nodes.size() > 1) {
      throw new BadInput(
          name
              + " is a group; name one node, such as "
              + recording.scenario().nodes().name(nodes.get(0)));
    }
    return nodes.get(0);
  }

  private Order.Done addedFault(long now) {
    int number = recording.scenario().faults().size() - 1;
    return new Order.Done(Time.seconds(now), "added " + journal.describe(number), number, null);
  }

  private List<FaultInfo> outagesOf(List<Integer> nodes, long now) {
    return recording.scenario().faults().stream()
        .filter(
            fault ->
                fault.edges() == Edges.POWER
                    || (fault.edges() == Edges.REBOOT
                        && nodes.stream().anyMatch(node -> !conductor.scheduler().isOn(node))))
        .filter(fault -> fault.span().activeAt(now, conductor.scheduler().namedTimes()))
        .filter(fault -> IntStream.of(fault.nodes()).anyMatch(nodes::contains))
        .toList();
  }

  private List<Integer> nodesCalled(String name) {
    NodeTable nodes = recording.scenario().nodes();
    try {
      return IntStream.of(nodes.named(name).members(nodes.size())).boxed().toList();
    } catch (IllegalArgumentException unknown) {
      throw new BadInput(String.valueOf(unknown.getMessage()));
    }
  }
}
