package lnetlab.node.actor;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import lnetlab.lnd.LnetPort;
import lnetlab.lnd.NicPort;
import lnetlab.lnd.NodePort;
import lnetlab.lnd.PartPort;
import lnetlab.lnd.PartsPort;
import lnetlab.lnd.Ports;

/** Ports that make a message of each call, and so work for any driver's own ports too. */
abstract class MailedPorts implements Ports {
  private final int ni;
  private final Map<Call.Callee, PartPort> known = new HashMap<>();
  private final NodePort node;
  private final NicPort nic;
  private final LnetPort lnet;
  private final PartsPort parts;

  MailedPorts(int ni) {
    this.ni = ni;
    node = portTo(Call.Kind.NODE, 0, 0, NodePort.class);
    nic = portTo(Call.Kind.NIC, 0, 0, NicPort.class);
    lnet = portTo(Call.Kind.LNET, 0, 0, LnetPort.class);
    parts = portTo(Call.Kind.PARTS, 0, 0, PartsPort.class);
  }

  abstract void post(Call call);

  @SuppressWarnings("NullAway") // A proxy's handler gives null for a method that returns nothing.
  private <P extends PartPort> P portTo(
      Call.Kind kind, int endpoint, int transaction, Class<P> port) {
    return port.cast(
        known.computeIfAbsent(
            new Call.Callee(kind, ni, endpoint, transaction),
            callee ->
                (PartPort)
                    Proxy.newProxyInstance(
                        port.getClassLoader(),
                        new Class<?>[] {port},
                        (proxy, method, arguments) -> {
                          post(new Call(callee, method, arguments));
                          return null;
                        })));
  }

  @Override
  public NodePort node() {
    return node;
  }

  @Override
  public NicPort nic() {
    return nic;
  }

  @Override
  public LnetPort lnet() {
    return lnet;
  }

  @Override
  public PartsPort parts() {
    return parts;
  }

  @Override
  public <P extends PartPort> P driver(Class<P> port) {
    return portTo(Call.Kind.DRIVER, 0, 0, port);
  }

  @Override
  public <P extends PartPort> P endpoint(int number, Class<P> port) {
    return portTo(Call.Kind.ENDPOINT, number, 0, port);
  }

  @Override
  public <P extends PartPort> P transaction(int endpoint, int number, Class<P> port) {
    return portTo(Call.Kind.TRANSACTION, endpoint, number, port);
  }
}
