package lnetlab.lnd;

/** Gives an event to the method of a driver that takes it. */
public final class Dispatch {
  private Dispatch() {}

  /**
   * Tests for exact classes cost a tenth of one call with many targets, and every effect has one.
   */
  public static void deliver(InterfaceEvent event, Lnd lnd, Effects out) {
    if (event instanceof Completion.Done done) {
      lnd.complete(done, out);
    } else if (event instanceof Completion.Received received) {
      lnd.complete(received, out);
    } else if (event instanceof ChannelEvent.Delivered
        || event instanceof ChannelEvent.Acknowledged
        || event instanceof ChannelEvent.Broken) {
      lnd.complete((Completion) event, out);
    } else if (event instanceof InterfaceEvent.Send send) {
      lnd.send(send.message(), out);
    } else if (event instanceof InterfaceEvent.Receive receive) {
      lnd.receive(receive.context(), receive.message(), out);
    } else if (event instanceof InterfaceEvent.Fire fire) {
      lnd.fire(fire.timers(), out);
    } else if (event instanceof InterfaceEvent.Start) {
      lnd.start(out);
    } else if (event instanceof InterfaceEvent.ShutDown) {
      lnd.shutDown(out);
    } else if (event instanceof InterfaceEvent.LinkChanged link) {
      lnd.linkChanged(link.up(), out);
    } else if (event instanceof InterfaceEvent.Reset reset) {
      lnd.reset(reset.fault(), reset.peers(), out);
    } else if (event instanceof InterfaceEvent.Tune tune) {
      lnd.tune(tune.tunables(), out);
    } else if (event instanceof InterfaceEvent.Disturb) {
      lnd.disturb(out);
    } else if (event instanceof InterfaceEvent.Describe) {
      lnd.describe(out);
    } else {
      lnd.take(event, out);
    }
  }
}
