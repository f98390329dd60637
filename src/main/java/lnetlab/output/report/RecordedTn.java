package lnetlab.output.report;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Time;
import lnetlab.io.Units;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.OpEvent;
import lnetlab.nic.NicFact;
import org.jspecify.annotations.Nullable;

/** What a replay showed of one transaction. */
final class RecordedTn {
  private static final int KEPT_AT_EACH_END = 20;

  /** A packet that it posted. */
  static final class Sent {
    final NicFact.PacketPosted packet;
    final long posted;
    long landed = Time.NEVER;
    boolean struck;
    boolean misdelivered;

    Sent(NicFact.PacketPosted packet, long posted) {
      this.packet = packet;
      this.posted = posted;
    }
  }

  final int node;
  final DriverFact.Begun made;
  final long start;
  final List<List<String>> states = new ArrayList<>();
  final List<String> lines = new ArrayList<>();
  long end = Time.NEVER;
  int status;
  boolean freed;
  boolean wrong;
  long timedOut = Time.NEVER;
  final List<Sent> sent = new ArrayList<>();
  private final boolean keepsEveryPacket;
  int responseEndpoint;
  NicFact.@Nullable ReceivePosted receive;
  long receivePosted;
  long receiveEnded = Time.NEVER;

  /** Without {@code keepsEveryPacket}, it keeps the last. */
  RecordedTn(int node, DriverFact.Begun made, long start, boolean keepsEveryPacket) {
    this.keepsEveryPacket = keepsEveryPacket;
    this.node = node;
    this.made = made;
    this.start = start;
  }

  void take(long time, Fact fact) {
    if (fact instanceof DriverFact.Transition step) {
      keep(
          states,
          List.of(
              Units.formatStamp(time),
              step.state().name(),
              step.event().name(),
              Errno.describe(step.status())));
      timedOut =
          OpEvent.TIMED_OUT.of(step.op()).equals(step.occurrence())
              ? Math.min(timedOut, time)
              : timedOut;
    } else if (fact instanceof DriverFact.Answered answering) {
      responseEndpoint = answering.endpoint();
    } else if (fact instanceof NicFact.PacketPosted packet) {
      if (!keepsEveryPacket) {
        sent.clear();
      }
      keep(sent, new Sent(packet, time));
    } else if (fact instanceof NicFact.ReceivePosted posted) {
      receive = posted;
      receivePosted = time;
    } else if (fact instanceof DriverFact.Ended ended) {
      end = time;
      freed = true;
      status = ended.status();
      keep(states, List.of(Units.formatStamp(time), "freed", "", Errno.describe(status)));
    }
  }

  /** Replays can go on for thousands of lines, and the middle of those tells nothing. */
  static <T> void keep(List<T> kept, T item) {
    if (kept.size() == 2 * KEPT_AT_EACH_END) {
      kept.remove(KEPT_AT_EACH_END);
    }
    kept.add(item);
  }

  /** A hello that went as it should only gets in the way of the transfers. */
  boolean isWorthDrawing() {
    return !made.isHandshake()
        || wrong
        || status != 0
        || sent.stream().anyMatch(packet -> packet.struck);
  }
}
