package lnetlab.lnd;

import lnetlab.core.state.State;

/** One side of one transfer, for a driver that keeps each as a part of its own. */
public interface TransactionPart extends State {
  /** An event for a transaction. Each is an immutable record. */
  interface Event extends PartEvent {}

  /** The first event of a transaction, which also says how to make it. */
  interface Opening extends Event {
    TransactionPart open();
  }

  /** Ends a transaction's life. It never sees this event. */
  record Close() implements Event {}

  void take(Event event, Effects out);
}
