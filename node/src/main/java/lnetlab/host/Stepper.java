package lnetlab.host;

import java.util.function.Consumer;
import java.util.function.IntFunction;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Event;
import lnetlab.kernel.Buffer;
import lnetlab.lnd.FailPoint;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.Ports;
import lnetlab.lnet.LndQueue;
import lnetlab.net.Content;
import lnetlab.nic.Nic;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps of all the nodes of one thread. The copies of a node share their ports, so each
 * call finds its node here. A step is one event, with all the calls that follow from it.
 */
public final class Stepper implements LndQueue, Nic.Memory {
  /** Unwinds the callers of a node that has halted. */
  static final class Halted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Halted() {
      super(null, null, false, false);
    }
  }

  private final Errands errands = new Errands();
  private final @Nullable DirectPorts[] ports = new DirectPorts[InterfaceId.MOST_ON_A_NODE];
  private final IntFunction<Ports> portsOfDrivers;

  @SuppressWarnings("NullAway.Init") // Each step sets it before anything reads it.
  private Node node;

  /** For nodes whose parts are all in one place. */
  public Stepper() {
    portsOfDrivers = this::ports;
  }

  /** For a node whose drivers get other ports, by their position. */
  Stepper(IntFunction<Ports> portsOfDrivers) {
    this.portsOfDrivers = portsOfDrivers;
  }

  public void boot(Node booted) {
    enter(booted).boot();
    carryOn();
  }

  public void step(Node stepped, Event event) {
    try {
      enter(stepped).begin(event);
    } catch (Halted halted) {
      errands.clear();
    }
    carryOn();
  }

  /** Records what the node still holds, if it is running. */
  public void audit(Node audited, long time) {
    enter(audited).audit(time);
    carryOn();
  }

  /** Has the drivers say what they hold, for {@link Node#view}. */
  public void describe(Node described) {
    enter(described).askDrivers();
    carryOn();
  }

  private Node enter(Node next) {
    node = next;
    next.takeKernel();
    return next;
  }

  /** Goes on to the end of the step, or until an actor has the turn. */
  void carryOn() {
    try {
      errands.runDownTo(0);
    } catch (Halted halted) {
      errands.clear();
    }
    if (!errands.isSuspended()) {
      node.end();
    }
  }

  Node node() {
    return node;
  }

  Errands errands() {
    return errands;
  }

  DirectPorts ports(int ni) {
    DirectPorts own = ports[ni];
    if (own == null) {
      own = new DirectPorts(this, ni);
      ports[ni] = own;
    }
    return own;
  }

  Ports portsOfDriver(int ni) {
    return portsOfDrivers.apply(ni);
  }

  @Override
  public void send(int ni, LnetMessage message) {
    errands.add(() -> node.driver(ni).send(message));
  }

  @Override
  public void receive(int ni, int context, LnetMessage message) {
    errands.add(() -> node.driver(ni).receive(context, message));
  }

  @Override
  public void tell(int ni, Consumer<Lnd> call) {
    errands.add(() -> call.accept(node.driver(ni)));
  }

  @Override
  public void later(Runnable work) {
    errands.add(work);
  }

  @Override
  public boolean fires(FailPoint point, OpId op) {
    return ports(0).fires(point, true, op);
  }

  @Override
  public Content read(Buffer buffer) {
    return node.upper().read(buffer);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    node.upper().write(buffer, content);
  }
}
