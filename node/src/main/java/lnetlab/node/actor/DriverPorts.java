package lnetlab.node.actor;

import java.util.function.Consumer;
import lnetlab.kernel.FailLoc;
import lnetlab.lnd.Ports;

/**
 * The ports of a driver in the node's actor. It sees its node, but its calls must wait their turn.
 */
final class DriverPorts extends MailedPorts {
  private final Ports direct;
  private final Consumer<Call> queue;

  DriverPorts(int ni, Ports direct, Consumer<Call> queue) {
    super(ni);
    this.direct = direct;
    this.queue = queue;
  }

  @Override
  void post(Call call) {
    queue.accept(call);
  }

  @Override
  public long now() {
    return direct.now();
  }

  @Override
  public boolean mayStall() {
    return direct.mayStall();
  }

  @Override
  public boolean wantsDetail() {
    return direct.wantsDetail();
  }

  @Override
  public FailLoc failLoc() {
    return direct.failLoc();
  }

  @Override
  public void setFailLoc(FailLoc changed) {
    direct.setFailLoc(changed);
  }

  @Override
  public FailLoc.Hit hit(boolean selected) {
    return direct.hit(selected);
  }
}
