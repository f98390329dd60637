package lnetlab.lnd;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import lnetlab.core.state.State;
import lnetlab.kernel.FailLoc;

/** Ports that list all that a driver asks of its node, its NIC and LNet, and do nothing more. */
public class RecordingPorts implements Ports, PartsPort {
  /** One call, by the name of its method. */
  public record Asked(String method, List<Object> arguments) {
    public Object first() {
      return arguments.get(0);
    }
  }

  /** Ends the driver's turn, as a halt does. */
  public static final class Halted extends RuntimeException {}

  public final List<Asked> asked = new ArrayList<>();
  public final Map<Integer, State> endpoints = new HashMap<>();
  public final Map<Integer, State> transactions = new HashMap<>();
  public Lnd driver;
  public long now;
  private FailLoc failLoc = FailLoc.UNSET;

  public static <P> P answering(Class<P> port, Consumer<Asked> listener) {
    return port.cast(
        Proxy.newProxyInstance(
            port.getClassLoader(),
            new Class<?>[] {port},
            (proxy, method, arguments) -> {
              listener.accept(new Asked(method.getName(), Arrays.asList(arguments)));
              return null;
            }));
  }

  protected void onAsked(Asked call) {
    asked.add(call);
    if (call.method().equals("halt")) {
      throw new Halted();
    }
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public boolean mayStall() {
    return false;
  }

  @Override
  public boolean wantsDetail() {
    return true;
  }

  @Override
  public FailLoc failLoc() {
    return failLoc;
  }

  @Override
  public void setFailLoc(FailLoc changed) {
    failLoc = changed;
  }

  @Override
  public FailLoc.Hit hit(boolean selected) {
    return failLoc.hit(selected, 1, 0);
  }

  @Override
  public NodePort node() {
    return answering(
        NodePort.class,
        call -> {
          if (call.method().equals("pass")) {
            driver.goOn((Work) call.arguments().get(2));
          } else {
            onAsked(call);
          }
        });
  }

  @Override
  public NicPort nic() {
    return answering(NicPort.class, this::onAsked);
  }

  @Override
  public LnetPort lnet() {
    return answering(LnetPort.class, this::onAsked);
  }

  @Override
  public PartsPort parts() {
    return this;
  }

  @Override
  public <P extends PartPort> P driver(Class<P> port) {
    return port.cast(driver);
  }

  @Override
  public <P extends PartPort> P endpoint(int number, Class<P> port) {
    return port.cast(endpoints.get(number));
  }

  @Override
  public <P extends PartPort> P transaction(int endpoint, int number, Class<P> port) {
    return port.cast(transactions.get(number));
  }

  @Override
  public void openEndpoint(int number, Maker maker) {
    endpoints.put(number, maker.make(this));
  }

  @Override
  public void openTransaction(int number, Maker maker) {
    transactions.put(number, maker.make(this));
  }

  @Override
  public void closeTransaction(int number) {
    transactions.remove(number);
  }
}
