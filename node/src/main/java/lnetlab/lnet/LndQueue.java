package lnetlab.lnet;

import java.util.function.Consumer;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Constant;
import lnetlab.lnd.FailPoint;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LnetMessage;

/**
 * LNet's way to its drivers. Each call is made once LNet has returned, in order and each with all
 * that it causes, so that LNet is never entered twice.
 */
public interface LndQueue extends Constant {
  void send(int ni, LnetMessage message);

  void receive(int ni, int context, LnetMessage message);

  /** Any other call to the driver of the interface at this position. */
  void tell(int ni, Consumer<Lnd> call);

  /** Work of LNet's own, which takes its turn among the calls. */
  void later(Runnable work);

  /** Passes an injection point of the core. */
  boolean fires(FailPoint point, OpId op);
}
