package lnetlab.socklnd;

import java.util.ArrayDeque;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.lnd.ChannelEvent;

/** What is being written to one TCP connection, and read from it. */
final class Socket implements State {
  static final int NOT_READING = -1;

  /** The messages that have found no room in the socket's buffer. */
  final ArrayDeque<Outgoing> unsent = new ArrayDeque<>(0);

  /** The messages that have come behind the one that LNet has yet to take. */
  final ArrayDeque<ChannelEvent.Delivered> unread = new ArrayDeque<>(0);

  int bufferedPackets;
  int bufferedBytes;
  @PointInTime long sendDeadline = Time.NEVER;

  /** The number of the first unread message, once LNet has been told of it. */
  int reading = NOT_READING;

  @PointInTime long receiveDeadline = Time.NEVER;
}
