package lnetlab.host;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Hold;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.PreemptPoint;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.DriverWork;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.LnetPort;
import lnetlab.lnd.NicPort;
import lnetlab.lnd.NodePort;
import lnetlab.lnd.PartPort;
import lnetlab.lnd.PartsPort;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Work;
import org.jspecify.annotations.Nullable;

/** The ports of one interface of the node that is taking a step. Each is the neighbour itself. */
@SuppressWarnings("unchecked") // The caller checks the cast, and C1 is slow at Class.cast.
final class DirectPorts implements Ports, NodePort, LnetPort, PartsPort {
  private final Stepper stepper;
  private final Errands errands;
  private final int ni;

  DirectPorts(Stepper stepper, int ni) {
    this.stepper = stepper;
    this.ni = ni;
    errands = stepper.errands();
  }

  private Kernel kernel() {
    return stepper.node().kernel();
  }

  private DriverParts own() {
    return stepper.node().parts(ni);
  }

  @Override
  public long now() {
    return kernel().now();
  }

  @Override
  public boolean mayStall() {
    return kernel().mayStall();
  }

  @Override
  public boolean wantsDetail() {
    return kernel().wantsDetail();
  }

  @Override
  public FailLoc failLoc() {
    return kernel().failLoc();
  }

  @Override
  public void setFailLoc(FailLoc changed) {
    kernel().setFailLoc(changed);
  }

  @Override
  public FailLoc.Hit hit(boolean selected) {
    return failLoc().hit(selected, kernel().seed(), kernel().node());
  }

  @Override
  public NodePort node() {
    return this;
  }

  @Override
  public NicPort nic() {
    return stepper.node().nic(ni);
  }

  @Override
  public LnetPort lnet() {
    return this;
  }

  @Override
  public PartsPort parts() {
    return this;
  }

  @Override
  public <P extends PartPort> P driver(Class<P> port) {
    return (P) own().lnd;
  }

  @Override
  public <P extends PartPort> P endpoint(int number, Class<P> port) {
    return (P) requireNonNull(own().endpoints[number]);
  }

  @Override
  public <P extends PartPort> P transaction(int endpoint, int number, Class<P> port) {
    return (P) own().transactions.get(number);
  }

  @Override
  public void openEndpoint(int number, Maker maker) {
    own().endpoints[number] = maker.make(this);
  }

  @Override
  public void openTransaction(int number, Maker maker) {
    own().transactions.put(number, maker.make(this));
  }

  @Override
  public void closeTransaction(int number) {
    own().transactions.remove(number);
  }

  @Override
  public void note(Fact fact) {
    kernel().note(fact);
  }

  @Override
  public void setTimer(int key, long time) {
    stepper.node().timers(ni).set(key, time);
    kernel().wakeAt(time);
  }

  @Override
  public void queue(@Nullable PreemptPoint point, OpId op, Work work) {
    kernel()
        .queueWork(
            point == null ? Hold.NONE : kernel().stallAt(point, op), new DriverWork(ni, work));
  }

  @Override
  public void pass(PreemptPoint point, OpId op, Work work) {
    Hold hold = mayStall() ? kernel().stallAt(point, op) : Hold.NONE;
    if (hold.isNone()) {
      own().lnd.goOn(work);
    } else {
      kernel().after(0, hold, new DriverWork(ni, work));
    }
  }

  @Override
  public void readPayload(int context, Buffer buffer) {
    own().lnd.onPayload(context, stepper.read(buffer));
  }

  @Override
  public void show(DriverView.Row row) {
    stepper.node().show(row);
  }

  @Override
  public void halt(Fact why) {
    note(why);
    stepper.node().halt();
    throw new Stepper.Halted();
  }

  @Override
  public void arrived(Incoming message) {
    int mark = errands.mark();
    stepper.node().upper().lnet().onArrived(ni, message);
    errands.runDownTo(mark);
  }

  @Override
  public void sent(LnetMessage message, int status, Health health) {
    int mark = errands.mark();
    stepper.node().upper().lnet().onSent(message, status, health);
    errands.runDownTo(mark);
  }

  @Override
  public void received(LnetMessage message, int status, Health health) {
    int mark = errands.mark();
    stepper.node().upper().lnet().onReceived(message, status, health);
    errands.runDownTo(mark);
  }

  @Override
  public void report(Nid peer, boolean alive, long second) {
    int mark = errands.mark();
    stepper.node().upper().onReport(ni, peer, alive, second);
    errands.runDownTo(mark);
  }
}
