package lnetlab.host;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.state.Cache;
import lnetlab.core.state.CopyOnWrite;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.Action;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.kernel.Alarm;
import lnetlab.kernel.Durable;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.FaultEdge;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.KernelState;
import lnetlab.lnd.Completion;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.DriverWork;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.Outage;
import lnetlab.lnet.Lnet;
import lnetlab.net.Delivery;
import lnetlab.net.Link;
import lnetlab.nic.Nic;
import lnetlab.rpc.ImportView;
import org.jspecify.annotations.Nullable;

/**
 * One node, from a boot until its power goes. It owns LNet, the applications, and each interface's
 * NIC, timers and driver. A {@link Stepper} takes it through its steps.
 */
public final class Node implements State {
  private final Kernel kernel;
  private final Stepper stepper;
  private final KernelState kernelState;
  private final UpperLayers upper;
  private final Nic[] nics;
  private final Timers[] timers;
  private final CopyOnWrite<DriverParts>[] drivers;
  private @Nullable Pauses pauses;
  private boolean halted;

  /** The faults that are in force on its links. They may overlap. */
  @NotHashed("a search hashes the faults that it has begun")
  private BigInteger linkFaults = BigInteger.ZERO;

  /**
   * Whether it is part of a site, whose router checks and recovery pings may be in flight at the
   * end.
   */
  private boolean surveyed;

  @Cache private @Nullable List<DriverView.Row> rows;

  @SuppressWarnings("unchecked") // An array cannot be made with its items' type argument.
  public Node(
      NodePlan plan,
      int boot,
      long now,
      Durable durable,
      Environment environment,
      HostChooser chooser,
      Stepper stepper) {
    this.stepper = stepper;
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
                            Drivers.of(each.nid().net())),
                        kernel,
                        stepper))
            .toArray(Nic[]::new);
    timers = Stream.generate(Timers::new).limit(nics.length).toArray(Timers[]::new);
    drivers =
        interfaces.stream()
            .map(each -> new CopyOnWrite<>(new DriverParts(each, stepper.portsOfDriver(each.ni()))))
            .toArray(CopyOnWrite[]::new);
    Applications applications = new Applications(kernel, plan);
    applications.start(new Lnet(kernel, plan.lnet(interfaces), applications, stepper));
    upper = new UpperLayers(applications);
    replan(plan);
  }

  /** Takes on the streams, commands and faults that were added to the scenario while it runs. */
  public void replan(NodePlan longer) {
    takeKernel();
    kernel.setFaults(longer.faults());
    upper.plan(longer);
  }

  /** What will outlive this boot. */
  public Durable durable() {
    return kernelState.durable();
  }

  /** Has the kernel, which all copies of the node share, serve this one. */
  void takeKernel() {
    kernel.serve(kernelState);
  }

  void boot() {
    tellDrivers(Lnd::start);
    upper.lnet().applyConfiguration();
  }

  void begin(Event event) {
    kernel.advanceTo(event.time());
    Action action = event.action();
    if (pauses != null && !halted && Nic.needsHost(action, nics)) {
      pauses.defer(event, kernel);
    } else if (action instanceof Delivery.Arrival arrival) {
      if (halted) {
        Nic.refuse(arrival, false, kernel);
      } else {
        nics[arrival.packet().to().index()].onArrival(arrival);
      }
    } else if (halted) {
      return;
    } else if (action instanceof Delivery.Receipt receipt) {
      nics[receipt.ni()].onReceipt(receipt);
    } else if (action instanceof DriverWork
        || action instanceof Nic.Poll
        || !takeWithoutHost(action)) {
      if (pauses != null) {
        defer(event, pauses);
      } else {
        takeOnHost(action);
      }
    }
  }

  /** Whether it is one of the rare events that even a paused node takes. */
  private boolean takeWithoutHost(Action action) {
    if (action instanceof Outage outage) {
      IntStream.range(0, nics.length)
          .filter(ni -> nics[ni].keepsAlive())
          .forEach(ni -> stepper.tell(ni, lnd -> lnd.suspect(outage)));
    } else if (action instanceof IdleCheck) {
      surveyed = true;
      askDrivers();
      if (isResponsive()) {
        stepper.later(this::answerSurvey);
      }
    } else if (action instanceof FaultEdge edge) {
      onFaultEdge(edge);
    } else if (action instanceof Nic.Due due) {
      nics[due.ni()].onDue(due);
    } else {
      return false;
    }
    return true;
  }

  private void takeOnHost(Action action) {
    if (action instanceof DriverWork queued) {
      if (queued.work() instanceof Completion completion) {
        driver(queued.ni()).complete(completion);
      } else {
        driver(queued.ni()).resume(queued.work());
      }
    } else if (action instanceof Nic.Poll poll) {
      driver(poll.ni()).complete(nics[poll.ni()].poll());
    } else if (action instanceof Alarm) {
      onAlarm();
    } else {
      upper.applications().handle(action);
    }
  }

  private void tellDrivers(Consumer<Lnd> call) {
    for (int ni = 0; ni < nics.length; ni++) {
      stepper.tell(ni, call);
    }
  }

  void end() {
    if (!halted && kernel.isAlarmLate()) {
      kernel.setAlarm(nextTimer());
    }
  }

  /** When a timer next fires. An alarm can come earlier, for one that was cancelled. */
  public long nextTimer() {
    takeKernel();
    long next = upper.nextTimer();
    for (Timers each : timers) {
      next = Math.min(next, each.earliest());
    }
    return next;
  }

  /** After the drivers' timers, those of the layers above have their turn. */
  private void onAlarm() {
    if (!kernel.takeAlarm()) {
      return;
    }
    for (int ni = 0; ni < timers.length; ni++) {
      int[] due = timers[ni].takeDue(kernel.now());
      if (due.length > 0) {
        stepper.tell(ni, lnd -> lnd.fire(due));
      }
    }
    stepper.later(upper::onAlarm);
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

  private void onFaultEdge(FaultEdge edge) {
    HostFault fault = kernel.fault(edge.fault());
    tellDrivers(Lnd::disturb);
    if (fault instanceof HostFault.SetFailLoc set) {
      kernel.setFailLoc(failLocAfter(set, edge));
    } else if (fault instanceof HostFault.ReceiveError error && edge.active()) {
      Stream.of(nics).forEach(nic -> nic.failReceives(error));
    } else if (fault instanceof HostFault.LinkDown || fault instanceof HostFault.SlowLink) {
      BigInteger before = linkFaults;
      linkFaults = edge.active() ? before.setBit(edge.fault()) : before.clearBit(edge.fault());
      IntStream.range(0, nics.length).forEach(ni -> reviewLink(ni, before));
    } else if (fault instanceof HostFault.ConnectionReset reset
        && edge.active()
        && !edge.carriedOver()) {
      IntStream.range(0, nics.length).forEach(ni -> resetConnections(reset, ni));
    } else if (fault instanceof HostFault.Pause pause) {
      pauses = pauses == null ? new Pauses() : pauses;
      pauses.onEdge(pause, edge.active(), kernel);
      pauses = pauses.isPaused() ? pauses : null;
    }
  }

  private void reviewLink(int ni, BigInteger before) {
    InterfaceId own = InterfaceId.of(kernel.node(), ni);
    Predicate<HostFault> cuts =
        fault -> fault instanceof HostFault.LinkDown down && down.links().contains(own);
    boolean up = faultsIn(linkFaults).noneMatch(cuts);
    if (up != faultsIn(before).noneMatch(cuts)) {
      stepper.tell(ni, lnd -> lnd.linkChanged(up));
      upper.lnet().onLinkChanged(ni, up);
    }
    nics[ni].limitTo(
        faultsIn(linkFaults)
            .mapToLong(
                fault ->
                    fault instanceof HostFault.SlowLink slow && slow.links().contains(own)
                        ? slow.bandwidth()
                        : 0)
            .reduce(0, Link::lesser));
  }

  private Stream<HostFault> faultsIn(BigInteger numbers) {
    return IntStream.range(0, numbers.bitLength()).filter(numbers::testBit).mapToObj(kernel::fault);
  }

  private void resetConnections(HostFault.ConnectionReset fault, int ni) {
    InterfaceId own = InterfaceId.of(kernel.node(), ni);
    if (fault.first().contains(own)) {
      stepper.tell(ni, lnd -> lnd.reset(fault.number(), fault.second()));
    }
    if (fault.second().contains(own)) {
      stepper.tell(ni, lnd -> lnd.reset(fault.number(), fault.first()));
    }
  }

  /** After a boot, a fault goes on from what had become of its value. */
  private FailLoc failLocAfter(HostFault.SetFailLoc fault, FaultEdge edge) {
    Durable durable = kernel.durable();
    FailLoc failLoc = kernel.failLoc();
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

  void askDrivers() {
    rows = new ArrayList<>();
    tellDrivers(Lnd::describe);
  }

  void show(DriverView.Row row) {
    requireNonNull(rows).add(row);
  }

  /** What the drivers said when they were last asked. */
  public DriverView view() {
    return DriverView.of(requireNonNull(rows));
  }

  /** A pause that has held nothing up makes no difference. */
  private boolean isResponsive() {
    return pauses == null || !pauses.holdsAnything();
  }

  private void answerSurvey() {
    kernel.note(holdings().answer());
    rows = null;
  }

  void audit(long time) {
    kernel.advanceTo(time);
    askDrivers();
    if (!halted && isResponsive()) {
      stepper.later(() -> kernel.note(holdings().audit(surveyed)));
    }
  }

  private Holdings holdings() {
    return new Holdings(view(), List.of(nics), upper.unchanged());
  }

  /** For those who look at the node between two steps. */
  public Lnet lnet() {
    takeKernel();
    return upper.unchanged().lnet();
  }

  public List<ImportView> imports() {
    takeKernel();
    return upper.unchanged().imports();
  }

  void halt() {
    halted = true;
  }

  Kernel kernel() {
    return kernel;
  }

  UpperLayers upper() {
    return upper;
  }

  Nic nic(int ni) {
    return nics[ni];
  }

  Timers timers(int ni) {
    return timers[ni];
  }

  DriverParts parts(int ni) {
    return drivers[ni].own();
  }

  Lnd driver(int ni) {
    return parts(ni).lnd;
  }
}
