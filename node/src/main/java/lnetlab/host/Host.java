package lnetlab.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import lnetlab.hash.NotHashed;
import lnetlab.hash.State;
import lnetlab.history.FaultFired;
import lnetlab.kernel.Alarm;
import lnetlab.kernel.Durable;
import lnetlab.kernel.FaultEdge;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.HostFact;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.kfilnd.DriverTask;
import lnetlab.kfilnd.DriverView;
import lnetlab.kfilnd.Job;
import lnetlab.kfilnd.Kfilnd;
import lnetlab.link.Delivery;
import lnetlab.lnet.Lnet;
import lnetlab.nic.Completion;
import lnetlab.nic.Nic;
import lnetlab.nic.ReceiveBuffers;
import lnetlab.packet.OpId;
import lnetlab.time.Action;
import lnetlab.time.Environment;
import lnetlab.time.Event;
import org.jspecify.annotations.Nullable;

/**
 * One node, from a boot until its power goes.
 *
 * <p>A step is {@link #begin} and then every job that {@link #nextJob} gives. {@link #step} does
 * both on the spot, and the cluster engine passes each job to its transaction's actor.
 */
public final class Host implements State {
  private final Kernel kernel;
  private final Applications applications;
  private final Nic nic;
  private final Kfilnd driver;
  private final Lnet lnet;

  private final List<Event> deferred = new ArrayList<>();

  /** The pauses that are active, and those of them that have yet to hold anything up. */
  private int pauses;

  @NotHashed("it only decides what to say of a pause")
  private final List<HostFault.Pause> idlePauses = new ArrayList<>();

  public Host(
      NodePlan plan,
      int boot,
      long now,
      Durable durable,
      Environment environment,
      HostChooser chooser) {

    kernel =
        new Kernel(plan.node(), boot, plan.seed(), plan.workDelay(), durable, environment, chooser);
    kernel.advanceTo(now);
    applications = new Applications(kernel, plan);
    nic =
        new Nic(
            kernel,
            applications,
            plan.links(),
            plan.cancelDelay(),
            plan.endpoints(),
            ReceiveBuffers.sizeFor(plan.lnet().credits()));
    driver = new Kfilnd(kernel, plan.driver(), plan.endpoints(), nic, applications);
    lnet = new Lnet(kernel, plan.lnet(), driver, applications, applications);
    driver.register(lnet);
    applications.start(lnet);
    replan(plan);
  }

  /** Takes on the streams and faults that were added to the scenario while it runs. */
  public void replan(NodePlan longer) {
    kernel.setFaults(longer.faults());
    applications.plan(longer.streams());
  }

  public void step(Event event) {
    begin(event);
    for (Job job = nextJob(); job != null; job = nextJob()) {
      driver.run(job);
    }
  }

  public void begin(Event event) {
    kernel.advanceTo(event.time());
    Action action = event.action();
    if (driver.isHalted()) {
      if (action instanceof Delivery.Arrival arrival) {
        nic.refuse(arrival, false);
      }
    } else if (action instanceof Delivery.Arrival arrival) {
      nic.onArrival(arrival);
    } else if (action instanceof Delivery.Receipt receipt) {
      nic.onReceipt(receipt);
    } else if (action instanceof Nic.Cancel cancel) {
      nic.onCancel(cancel);
    } else if (action instanceof FaultEdge edge) {
      onFaultEdge(edge);
    } else if (pauses > 0) {
      defer(event);
    } else {
      work(action);
    }
  }

  public @Nullable Job nextJob() {
    Job job = driver.nextJob();
    if (job == null && !driver.isHalted()) {
      kernel.setAlarm(this::nextTimer);
    }
    return job;
  }

  private long nextTimer() {
    return Math.min(driver.nextTimer(), Math.min(lnet.nextTimer(), applications.nextTimer()));
  }

  public void run(Job job) {
    driver.run(job);
  }

  private void work(Action action) {
    if (action instanceof Completion.Done done) {
      driver.onDone(done);
    } else if (action instanceof Completion.Received received) {
      driver.onReceived(received);
    } else if (action instanceof DriverTask task) {
      driver.onTask(task);
    } else if (action instanceof Alarm) {
      onAlarm();
    } else {
      applications.handle(action);
    }
  }

  private void onAlarm() {
    if (kernel.takeAlarm()) {
      driver.onAlarm(
          () -> {
            lnet.onAlarm();
            applications.onAlarm();
          });
    }
  }

  private void onFaultEdge(FaultEdge edge) {
    HostFault fault = kernel.fault(edge.fault());
    driver.wake();
    if (fault instanceof HostFault.SetFailLoc failLoc) {
      driver.onFailLoc(failLoc, edge);
    } else if (fault instanceof HostFault.ReceiveError error && edge.active()) {
      nic.failReceives(error);
    } else if (fault instanceof HostFault.Pause pause) {
      onPause(pause, edge.active());
    }
  }

  private void onPause(HostFault.Pause pause, boolean begins) {
    pauses += begins ? 1 : -1;
    if (begins) {
      idlePauses.add(pause);
    }
    if (!deferred.isEmpty() && deferred.get(0).time() < kernel.now()) {
      announcePauses(each -> each.equals(pause));
    }
    if (!begins) {
      idlePauses.remove(pause);
    }
    if (pauses == 0) {
      deferred.forEach(kernel::resume);
      deferred.clear();
    }
  }

  /**
   * An alarm for a timer that is gone holds nothing up, and gives way to one for the next timer.
   */
  private void defer(Event event) {
    if (event.action() instanceof Alarm && nextTimer() > kernel.now()) {
      kernel.takeAlarm();
    } else {
      deferred.add(event);
      // A pause that is abandoned may turn out to have ended before this event.
      announcePauses(pause -> !pause.abandonable());
    }
  }

  private void announcePauses(Predicate<HostFault.Pause> which) {
    idlePauses.stream()
        .filter(which)
        .forEach(pause -> kernel.note(new FaultFired(pause.number(), OpId.NONE)));
    idlePauses.removeIf(which);
  }

  /** What the node still holds, if it is running. */
  public Optional<HostFact.Audited> audit() {
    return driver.isHalted() || pauses > 0
        ? Optional.empty()
        : Optional.of(
            new HostFact.Audited(
                driver.liveTransactions(),
                driver.keysTaken(),
                nic.postedReceives(),
                lnet.creditsTaken(),
                applications.blockedThreads()));
  }

  public DriverView view() {
    return driver.view();
  }
}
