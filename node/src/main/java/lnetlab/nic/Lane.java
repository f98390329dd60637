package lnetlab.nic;

import java.util.TreeMap;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.net.Packet;

/** One ordered stream each way within a connection. Packets are kept by their sequence. */
final class Lane implements State {
  final TreeMap<Integer, Packet> flying = new TreeMap<>();

  /** Those that were lost, and those that have been posted behind them. */
  final TreeMap<Integer, Packet> stalled = new TreeMap<>();

  /** Those that have overtaken one that is still to come. */
  final TreeMap<Integer, Packet> early = new TreeMap<>();

  /**
   * Those that have been acknowledged ahead of an earlier one. The driver hears of them in order.
   */
  final TreeMap<Integer, Packet> acknowledged = new TreeMap<>();

  int nextOut;
  int nextAcknowledged;
  int nextIn;
  boolean retrying;
  @PointInTime long stalledSince = Time.NEVER;
}
