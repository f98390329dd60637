package lnetlab.lnd;

import lnetlab.core.state.State;

/** One endpoint of an interface, for a driver that has such. Its transactions live below it. */
public interface EndpointPart extends State {
  /** An event for an endpoint. Each is an immutable record. */
  interface Event extends PartEvent {}

  /** The first event of an endpoint, which also says how to make it. */
  interface Opening extends Event {
    EndpointPart open();
  }

  void take(Event event, Effects out);
}
