package lnetlab.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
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
import lnetlab.time.Action;
import lnetlab.time.Environment;
import lnetlab.time.Event;
import lnetlab.time.Hold;
import org.jspecify.annotations.Nullable;

/**
 * One node, from a boot until its power goes.
 *
 * <p>A step is {@link #begin} and then every job that {@link #nextJob} gives. {@link #step} does
 * both on the spot, and the cluster engine passes each job to its transaction's actor.
 */
public final class Host implements Hashable {
  private final Kernel kernel;
  private final Applications applications;
  private final Nic nic;
  private final Kfilnd driver;
  private final Lnet lnet;
  private final NodePlan plan;
  private List<Action> deferred = List.of();
  private int pauses;

  public Host(
      NodePlan plan,
      int boot,
      long now,
      Durable durable,
      Environment environment,
      HostChooser chooser) {
    this.plan = plan;
    kernel =
        new Kernel(plan.node(), boot, plan.seed(), plan.workDelay(), durable, environment, chooser);
    kernel.advanceTo(now);
    applications = new Applications(kernel, plan, null);
    nic = new Nic(kernel, applications, plan.links(), plan.cancelDelay(), plan.endpoints());
    driver = new Kfilnd(kernel, plan.driver(), plan.endpoints(), nic, applications);
    lnet = new Lnet(kernel, plan.lnet(), driver, applications, applications);
    driver.register(lnet);
    applications.start(lnet);
    replan(plan);
  }

  /** A copy between steps, which shares nothing that can change. */
  public Host(Host original, Durable durable, Environment environment) {
    plan = original.plan;
    kernel = new Kernel(original.kernel, durable, environment);
    applications = new Applications(kernel, plan, original.applications);
    nic = new Nic(original.nic, kernel, applications);
    driver = original.driver.copy(kernel, nic, applications);
    lnet = new Lnet(original.lnet, kernel, driver, applications, applications);
    driver.register(lnet);
    applications.resume(lnet, original.applications);
    deferred = original.deferred.isEmpty() ? List.of() : new ArrayList<>(original.deferred);
    pauses = original.pauses;
  }

  /** Takes on the streams and faults that were added to the scenario while it runs. */
  public void replan(NodePlan longer) {
    kernel.setFaults(longer.faults());
    applications.plan(longer.streams());
  }

  public void step(Event event) {
    begin(event);
    for (Job job = driver.nextJob(); job != null; job = driver.nextJob()) {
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
      defer(action);
    } else {
      work(action);
    }
  }

  public @Nullable Job nextJob() {
    return driver.nextJob();
  }

  public void run(Job job) {
    driver.run(job);
  }

  private void work(Action action) {
    if (action instanceof Completion.Done done) {
      driver.onDone(done);
    } else if (action instanceof Completion.Received received) {
      driver.onReceived(received.packet());
    } else if (action instanceof DriverTask task) {
      driver.onTask(task);
    } else if (action instanceof Alarm) {
      onAlarm();
    } else {
      applications.handle(action);
    }
  }

  private void onAlarm() {
    boolean due = kernel.takeAlarm();
    driver.onAlarm(due);
    if (due) {
      lnet.onAlarm();
      applications.onAlarm();
    }
  }

  private void onFaultEdge(FaultEdge edge) {
    HostFault fault =
        kernel.faults().stream()
            .filter(candidate -> candidate.number() == edge.fault())
            .findFirst()
            .orElseThrow();
    if (fault instanceof HostFault.SetFailLoc failLoc) {
      driver.onFailLoc(failLoc, edge);
    } else if (fault instanceof HostFault.ReceiveError error && edge.active()) {
      nic.failReceives(error);
    } else if (fault instanceof HostFault.Pause) {
      pauses += edge.active() ? 1 : -1;
      if (pauses == 0) {
        deferred.forEach(action -> kernel.after(0, Hold.NONE, action));
        deferred = List.of();
      }
    }
  }

  private void defer(Action action) {
    if (deferred.isEmpty()) {
      deferred = new ArrayList<>();
    }
    deferred.add(action);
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

  @Override
  public void hashInto(Hasher hasher) {
    hasher
        .add(kernel)
        .add(applications)
        .add(nic)
        .add(driver)
        .add(lnet)
        .addAll(deferred)
        .add(pauses);
  }
}
