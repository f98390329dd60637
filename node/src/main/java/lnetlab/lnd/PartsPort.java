package lnetlab.lnd;

import lnetlab.core.state.State;

/** Begins and ends the parts below an interface. On the cluster, each lives in an actor. */
public interface PartsPort extends PartPort {
  /** A record that says how to make a part. */
  interface Maker {
    State make(Ports ports);
  }

  void openEndpoint(int number, Maker maker);

  void openTransaction(int number, Maker maker);

  void closeTransaction(int number);
}
