package lnetlab.lnd;

import lnetlab.net.Content;
import lnetlab.net.Side;

/** An event for an interface. Each is an immutable record, and a driver adds its own. */
public interface InterfaceEvent extends PartEvent {
  /** See {@link Lnd#start}. */
  record Start() implements InterfaceEvent {}

  /** See {@link Lnd#send}. */
  record Send(LnetMessage message) implements InterfaceEvent {}

  /** See {@link Lnd#receive}. */
  record Receive(int context, LnetMessage message) implements InterfaceEvent {}

  /** See {@link Lnd#shutDown}. */
  record ShutDown() implements InterfaceEvent {}

  /** See {@link Lnd#linkChanged}. */
  record LinkChanged(boolean up) implements InterfaceEvent {}

  /** See {@link Lnd#reset}. */
  record Reset(int fault, Side peers) implements InterfaceEvent {}

  /** See {@link Lnd#tune}. */
  record Tune(Tunables tunables) implements InterfaceEvent {}

  /** See {@link Lnd#fire}. */
  record Fire(int[] timers) implements InterfaceEvent {}

  /** See {@link Lnd#disturb}. */
  record Disturb() implements InterfaceEvent {}

  /** See {@link Lnd#describe}. */
  record Describe() implements InterfaceEvent {}

  /** The answer to {@link NodeEvent.ReadPayload}, which goes to {@link Lnd#take}. */
  record Payload(int context, Content content) implements InterfaceEvent {}

  /** Work that was queued or preempted goes on. It goes to {@link Lnd#take}. */
  record Resumed(InterfaceEvent work) implements InterfaceEvent {}
}
