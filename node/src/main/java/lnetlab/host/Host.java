package lnetlab.host;

import lnetlab.core.state.CopyOnWrite;
import lnetlab.core.state.State;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.kernel.Durable;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.Slots;
import lnetlab.lnd.Dispatch;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Effects;
import lnetlab.lnd.EndpointPart;
import lnetlab.lnd.InterfaceEvent;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LocalParts;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnd.TransactionPart;
import lnetlab.lnet.Lnet;
import org.jspecify.annotations.Nullable;

/** A node with all its parts in one place. It passes their effects by direct calls. */
public final class Host implements State, LocalParts {
  /** An interface's driver, and the parts below that. */
  private static final class Interface implements State {
    final Lnd lnd;
    final @Nullable EndpointPart[] endpoints;
    final Slots<TransactionPart> transactions = new Slots<>();

    Interface(InterfacePlan plan) {
      lnd = Drivers.of(plan.nid().net()).create(plan);
      endpoints = new EndpointPart[plan.endpoints()];
    }
  }

  private final Node node;
  private final CopyOnWrite<Interface>[] interfaces;

  @SuppressWarnings("unchecked") // An array cannot be made with its items' type argument.
  public Host(
      NodePlan plan,
      int boot,
      long now,
      Durable durable,
      Environment environment,
      HostChooser chooser,
      Effects effects) {
    node = new Node(plan, boot, now, durable, environment, chooser);
    interfaces =
        node.interfaces().stream()
            .map(each -> new CopyOnWrite<>(new Interface(each)))
            .toArray(CopyOnWrite[]::new);
    node.boot(effects);
    carryOut(effects);
  }

  public void replan(NodePlan longer) {
    node.replan(longer);
  }

  public long nextTimer() {
    return node.nextTimer();
  }

  public Durable durable() {
    return node.durable();
  }

  /** Takes one event. The buffer is only borrowed, so one serves all the hosts of a thread. */
  public void step(Event event, Effects effects) {
    node.begin(event, effects);
    carryOut(effects);
  }

  /** Records what the node still holds, if it is running. */
  public void audit(long time, Effects effects) {
    node.describe(true, time, effects);
    carryOut(effects);
  }

  public DriverView view(Effects effects) {
    node.describe(false, 0, effects);
    carryOut(effects);
    return node.view();
  }

  public Lnet lnet() {
    return node.lnet();
  }

  private void carryOut(Effects effects) {
    effects.carryOut(this);
    node.end(effects);
  }

  @Override
  public void toNode(int ni, NodeEvent event, Effects out) {
    node.take(ni, event, out);
  }

  @Override
  public void toInterface(int ni, InterfaceEvent event, Effects out) {
    Dispatch.deliver(event, interfaces[ni].own().lnd, out);
  }

  @Override
  public void toEndpoint(int ni, int number, EndpointPart.Event event, Effects out) {
    @Nullable EndpointPart[] endpoints = interfaces[ni].own().endpoints;
    EndpointPart endpoint = endpoints[number];
    if (endpoint == null) {
      endpoint = ((EndpointPart.Opening) event).open();
      endpoints[number] = endpoint;
    }
    endpoint.take(event, out);
  }

  @Override
  public void toTransaction(int ni, int number, TransactionPart.Event event, Effects out) {
    Slots<TransactionPart> transactions = interfaces[ni].own().transactions;
    if (event instanceof TransactionPart.Close) {
      transactions.remove(number);
      return;
    }
    TransactionPart transaction = transactions.find(number);
    if (transaction == null) {
      transaction = ((TransactionPart.Opening) event).open();
      transactions.put(number, transaction);
    }
    transaction.take(event, out);
  }
}
