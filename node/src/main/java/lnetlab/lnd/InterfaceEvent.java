package lnetlab.lnd;

import lnetlab.net.Content;
import lnetlab.net.Side;

/** An event for an interface. Each is an immutable record, and a driver adds its own. */
public interface InterfaceEvent extends PartEvent {
  default void deliverTo(Lnd lnd, Effects out) {
    lnd.take(this, out);
  }

  /** See {@link Lnd#start}. */
  record Start() implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.start(out);
    }
  }

  /** See {@link Lnd#send}. */
  record Send(LnetMessage message) implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.send(message, out);
    }
  }

  /** See {@link Lnd#receive}. */
  record Receive(int context, LnetMessage message) implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.receive(context, message, out);
    }
  }

  /** See {@link Lnd#shutDown}. */
  record ShutDown() implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.shutDown(out);
    }
  }

  /** See {@link Lnd#linkChanged}. */
  record LinkChanged(boolean up) implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.linkChanged(up, out);
    }
  }

  /** See {@link Lnd#reset}. */
  record Reset(int fault, Side peers) implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.reset(fault, peers, out);
    }
  }

  /** See {@link Lnd#tune}. */
  record Tune(Tunables tunables) implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.tune(tunables, out);
    }
  }

  /** See {@link Lnd#fire}. */
  record Fire(int[] timers) implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.fire(timers, out);
    }
  }

  /** See {@link Lnd#disturb}. */
  record Disturb() implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.disturb(out);
    }
  }

  /** See {@link Lnd#describe}. */
  record Describe() implements InterfaceEvent {
    @Override
    public void deliverTo(Lnd lnd, Effects out) {
      lnd.describe(out);
    }
  }

  /** The answer to {@link NodeEvent.ReadPayload}, which goes to {@link Lnd#take}. */
  record Payload(int context, Content content) implements InterfaceEvent {}

  /** Work that was queued or preempted goes on. It goes to {@link Lnd#take}. */
  record Resumed(InterfaceEvent work) implements InterfaceEvent {}
}
