package lnetlab.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.state.Cache;
import lnetlab.core.state.State;
import lnetlab.core.time.Action;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.kernel.Alarm;
import lnetlab.kernel.Durable;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.FaultEdge;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.HostFact;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.KernelState;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.DriverWork;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Effects;
import lnetlab.lnd.InterfaceEvent;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Nic;
import lnetlab.lnd.NicCommand;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnd.Outage;
import lnetlab.lnd.TaggedReceive;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LnetWork;
import lnetlab.lnet.Standing;
import lnetlab.net.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * The top part of a node, from a boot until its power goes. It owns LNet, the applications and the
 * NICs. A step is {@link #begin}, every effect that follows, and {@link #end}.
 */
public final class Node implements State {
  /** After the drivers' timers, those of the layers above have their turn. */
  private record AlarmAbove() implements NodeEvent {}

  /** Each driver has said what it holds, for this purpose. */
  private enum Purpose {
    VIEW,
    SURVEY,
    AUDIT
  }

  private record Described(Purpose purpose) implements NodeEvent {}

  private final Kernel kernel;
  private final KernelState kernelState;
  private final UpperLayers upper;
  private final Nic[] nics;
  private final Timers[] timers;
  private @Nullable Pauses pauses;
  private FailLoc failLoc;
  private boolean halted;

  /**
   * Whether it is part of a site, whose router checks and recovery pings may be in flight at the
   * end.
   */
  private boolean surveyed;

  @Cache private @Nullable List<DriverView.Row> rows;

  public Node(
      NodePlan plan,
      int boot,
      long now,
      Durable durable,
      Environment environment,
      HostChooser chooser) {
    kernelState = new KernelState(plan.node(), boot, durable);
    kernel =
        new Kernel(
            plan.node(),
            kernelState,
            plan.seed(),
            plan.directory(),
            plan.workDelay(),
            environment,
            chooser);
    kernel.advanceTo(now);
    List<InterfacePlan> interfaces = plan.interfaces(boot);
    nics =
        interfaces.stream()
            .map(
                each ->
                    new Nic(
                        new Nic.Plan(
                            each.id(),
                            plan.links(),
                            plan.cancelDelay(),
                            each.endpoints(),
                            Drivers.of(each.nid().net()))))
            .toArray(Nic[]::new);
    timers = Stream.generate(Timers::new).limit(nics.length).toArray(Timers[]::new);
    failLoc = FailLoc.UNSET.withHits(durable.get(Durable.FAIL_LOC_HITS));
    Applications applications = new Applications(kernel, plan);
    applications.start(new Lnet(kernel, plan.lnet(interfaces), applications));
    upper = new UpperLayers(applications);
    replan(plan);
  }

  /** Takes on the streams, commands and faults that were added to the scenario while it runs. */
  public void replan(NodePlan longer) {
    kernel.serve(kernelState);
    kernel.setFaults(longer.faults());
    upper.plan(longer);
  }

  List<InterfacePlan> interfaces() {
    return upper.unchanged().lnet().plan().interfaces();
  }

  /** What will outlive this boot. */
  public Durable durable() {
    return kernelState.durable();
  }

  /** Begins the first step, in which the drivers start. */
  public void boot(Effects out) {
    enter(out);
    toDrivers(new InterfaceEvent.Start(), out);
    upper.lnet().start();
  }

  public void begin(Event event, Effects out) {
    kernel.serve(kernelState);
    kernel.advanceTo(event.time());
    enter(out);
    Action action = event.action();
    if (action instanceof DriverWork work && pauses == null && !halted) {
      out.toInterface(work.ni(), work.event());
    } else if (pauses != null && !halted && Nic.needsHost(action, nics)) {
      pauses.defer(event, kernel);
    } else if (action instanceof Delivery.Arrival arrival) {
      if (halted) {
        Nic.refuse(arrival, false, kernel);
      } else {
        nics[arrival.packet().to().index()].onArrival(arrival, kernel, upper);
      }
    } else if (halted) {
      return;
    } else if (action instanceof Delivery.Receipt receipt) {
      nics[receipt.ni()].onReceipt(receipt, kernel, upper);
    } else if (action instanceof Nic.Due due) {
      nics[due.ni()].onDue(due, kernel, upper);
    } else if (action instanceof Outage outage) {
      IntStream.range(0, nics.length)
          .filter(ni -> nics[ni].keepsAlive())
          .forEach(ni -> out.toInterface(ni, outage));
    } else if (action instanceof Survey) {
      surveyed = true;
      askDrivers(isResponsive() ? Purpose.SURVEY : Purpose.VIEW, out);
    } else if (action instanceof FaultEdge edge) {
      onFaultEdge(edge, out);
    } else if (pauses != null && pauses.isPaused()) {
      defer(event, pauses);
    } else if (action instanceof DriverWork work) {
      out.toInterface(work.ni(), work.event());
    } else if (action instanceof Nic.Poll poll) {
      out.toInterface(poll.ni(), nics[poll.ni()].poll());
    } else if (action instanceof Alarm) {
      onAlarm(out);
    } else {
      upper.applications().handle(action);
    }
  }

  private void toDrivers(InterfaceEvent event, Effects out) {
    for (int ni = 0; ni < nics.length; ni++) {
      out.toInterface(ni, event);
    }
  }

  private void enter(Effects out) {
    out.begin(kernel, failLoc);
    upper.sendThrough(out);
  }

  /** Takes an effect of one of the parts of the interface at this position. */
  public void take(int ni, NodeEvent event, Effects out) {
    if (event instanceof NodeEvent.Note note) {
      kernel.note(note.fact());
    } else if (event instanceof NicCommand.Post post) {
      nics[ni].take(post, kernel, upper);
    } else if (event instanceof NodeEvent.SetTimer timer) {
      timers[ni].set(timer.key(), timer.time());
      kernel.wakeAt(timer.time());
    } else if (event instanceof TaggedReceive receive) {
      nics[ni].postReceive(receive, kernel);
    } else if (event instanceof NodeEvent.Arrived arrived) {
      upper.lnet().onArrived(ni, arrived);
    } else if (event instanceof NodeEvent.Sent sent) {
      upper.lnet().onSent(sent);
    } else if (event instanceof NodeEvent.Received received) {
      upper.lnet().onReceived(received);
    } else if (event instanceof NodeEvent.ReadPayload read) {
      out.toInterface(ni, new InterfaceEvent.Payload(read.context(), upper.read(read.buffer())));
    } else if (event instanceof NodeEvent.Pass pass) {
      onPass(ni, pass, out);
    } else {
      takeRare(ni, event, out);
    }
  }

  /** The tests for interfaces come last, since they are slow to fail. */
  private void takeRare(int ni, NodeEvent event, Effects out) {
    if (event instanceof NodeEvent.Queue queue) {
      Hold hold = queue.point() == null ? Hold.NONE : kernel.stallAt(queue.point(), queue.op());
      kernel.queueWork(hold, new DriverWork(ni, queue.work()));
    } else if (event instanceof NodeEvent.Notify report) {
      upper.onNotify(ni, report);
    } else if (event instanceof AlarmAbove) {
      upper.onAlarm();
    } else if (event instanceof Described described && described.purpose() == Purpose.AUDIT) {
      audit();
    } else if (event instanceof Described described && described.purpose() == Purpose.SURVEY) {
      Lnet lnet = upper.lnet();
      Standing standing = Standing.of(lnet, failLoc);
      kernel.note(
          new Survey.Answer(
              activity(standing),
              upper.applications().lastPlanned(),
              lnet.routes().round(),
              standing));
      rows = null;
    } else if (event instanceof NodeEvent.Halt) {
      halted = true;
      out.clear();
    } else if (event instanceof DriverView.Row row) {
      requireNonNull(rows).add(row);
    } else if (event instanceof NicCommand command) {
      nics[ni].take(command, kernel, upper);
    } else if (event instanceof LnetWork work) {
      upper.lnet().take(work);
    }
  }

  /** A pause that has held nothing up makes no difference. */
  private boolean isResponsive() {
    return pauses == null || !pauses.holdsAnything();
  }

  private Survey.Activity activity(Standing standing) {
    boolean transfers = transfersOfOperations() > 0;
    if (Stream.of(nics)
        .anyMatch(
            nic ->
                nic.holds(packet -> !packet.op().isNone())
                    || (transfers && nic.awaitsReceipts()))) {
      return Survey.Activity.CARRYING;
    } else if (transfers
        || upper.unchanged().isBusy()
        || !standing.refusals().isEmpty()
        || Standing.isBusy(lnet())) {
      return Survey.Activity.UNFINISHED;
    }
    return Standing.isChecking(lnet())
            || Stream.of(nics).anyMatch(nic -> nic.awaitsReceipts() || nic.holds(packet -> true))
        ? Survey.Activity.CHECKING
        : Survey.Activity.NONE;
  }

  private void onPass(int ni, NodeEvent.Pass pass, Effects out) {
    Hold hold = kernel.stallAt(pass.point(), pass.op());
    if (hold.isNone()) {
      out.toInterface(ni, pass.work());
    } else {
      kernel.after(0, hold, new DriverWork(ni, new InterfaceEvent.Resumed(pass.work())));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Most steps leave the very same value.
  public void end(Effects out) {
    if (failLoc != out.failLoc()) {
      failLoc = out.failLoc();
      kernel.durable().set(Durable.FAIL_LOC, failLoc.word());
      kernel.durable().set(Durable.FAIL_LOC_HITS, failLoc.hits());
      kernel.durable().set(Durable.FAIL_LOC_DRAWS, failLoc.draws());
    }
    if (!halted && kernel.isAlarmLate()) {
      kernel.setAlarm(nextTimer());
    }
  }

  /** When a timer next fires. An alarm can come earlier, for one that was cancelled. */
  long nextTimer() {
    kernel.serve(kernelState);
    long next = upper.nextTimer();
    for (Timers each : timers) {
      next = Math.min(next, each.earliest());
    }
    return next;
  }

  private void onAlarm(Effects out) {
    if (!kernel.takeAlarm()) {
      return;
    }
    for (int ni = 0; ni < timers.length; ni++) {
      int[] due = timers[ni].takeDue(kernel.now());
      if (due.length > 0) {
        out.toInterface(ni, new InterfaceEvent.Fire(due));
      }
    }
    out.toNode(new AlarmAbove());
  }

  /**
   * An alarm for a timer that is gone holds nothing up, and gives way to one for the next timer.
   */
  private void defer(Event event, Pauses paused) {
    if (event.action() instanceof Alarm && nextTimer() > kernel.now()) {
      kernel.takeAlarm();
    } else {
      paused.defer(event, kernel);
    }
  }

  private void onFaultEdge(FaultEdge edge, Effects out) {
    HostFault fault = kernel.fault(edge.fault());
    toDrivers(new InterfaceEvent.Disturb(), out);
    if (fault instanceof HostFault.SetFailLoc set) {
      out.setFailLoc(failLocAfter(set, edge));
    } else if (fault instanceof HostFault.ReceiveError error && edge.active()) {
      Stream.of(nics).forEach(nic -> nic.failReceives(error, kernel));
    } else if (fault instanceof HostFault.LinkDown link) {
      out.toInterface(link.ni(), new InterfaceEvent.LinkChanged(!edge.active()));
      upper.lnet().onLinkChanged(link.ni(), !edge.active());
    } else if (fault instanceof HostFault.ConnectionReset reset
        && edge.active()
        && !edge.carriedOver()) {
      IntStream.range(0, nics.length).forEach(ni -> resetConnections(reset, ni, out));
    } else if (fault instanceof HostFault.Pause pause) {
      pauses = pauses == null ? new Pauses() : pauses;
      pauses.onEdge(pause, edge.active(), kernel);
      pauses = pauses.isPaused() ? pauses : null;
    }
  }

  private void resetConnections(HostFault.ConnectionReset fault, int ni, Effects out) {
    InterfaceId own = InterfaceId.of(kernel.node(), ni);
    if (fault.first().contains(own)) {
      out.toInterface(ni, new InterfaceEvent.Reset(fault.number(), fault.second()));
    }
    if (fault.second().contains(own)) {
      out.toInterface(ni, new InterfaceEvent.Reset(fault.number(), fault.first()));
    }
  }

  /** After a boot, a fault goes on from what had become of its value. */
  private FailLoc failLocAfter(HostFault.SetFailLoc fault, FaultEdge edge) {
    Durable durable = kernel.durable();
    if (!edge.active()) {
      return failLoc.fault() == fault.number() ? failLoc.set(FailLoc.NO_FAULT, 0, 0) : failLoc;
    }
    return edge.carriedOver()
        ? new FailLoc(
            fault.number(),
            fault.failLoc(),
            (int) durable.get(Durable.FAIL_LOC),
            fault.failVal(),
            failLoc.hits(),
            durable.get(Durable.FAIL_LOC_DRAWS))
        : failLoc.set(fault.number(), fault.failLoc(), fault.failVal());
  }

  /**
   * Begins a step in which the drivers say what they hold. In an audit, a node that is running then
   * records that.
   */
  public void describe(boolean audit, long time, Effects out) {
    kernel.serve(kernelState);
    if (audit) {
      kernel.advanceTo(time);
    }
    enter(out);
    askDrivers(audit && !halted && isResponsive() ? Purpose.AUDIT : Purpose.VIEW, out);
  }

  private void askDrivers(Purpose purpose, Effects out) {
    rows = new ArrayList<>();
    toDrivers(new InterfaceEvent.Describe(), out);
    out.toNode(new Described(purpose));
  }

  /** For those who look at the node between two steps. */
  public Lnet lnet() {
    kernel.serve(kernelState);
    return upper.unchanged().lnet();
  }

  /** What the latest {@link #describe} found. */
  public DriverView view() {
    return DriverView.of(requireNonNull(rows));
  }

  private int transfersOfOperations() {
    return (int) view().transactions().stream().filter(each -> !each.op().isNone()).count();
  }

  private void audit() {
    if (surveyed) {
      kernel.note(
          new HostFact.Audited(
              transfersOfOperations(), 0, 0, 0, upper.unchanged().blockedThreads()));
      return;
    }
    int transactions = 0;
    int keys = 0;
    int receives = 0;
    for (DriverView.Row row : requireNonNull(rows)) {
      transactions += row instanceof DriverView.TransactionView ? 1 : 0;
      keys += row instanceof DriverView.KeysView used ? used.keys().length : 0;
    }
    for (Nic nic : nics) {
      receives += nic.postedReceives();
    }
    kernel.note(
        new HostFact.Audited(
            transactions,
            keys,
            receives,
            upper.unchanged().lnet().creditsTaken(),
            upper.unchanged().blockedThreads()));
  }
}
