package lnetlab.app.lnetctl;

import lnetlab.lnd.Header;
import lnetlab.lnet.Tally;
import lnetlab.lnet.Udsp;

/** The blocks that an interface of ours and one of a peer's have in common. */
final class Tallies {
  private Tallies() {}

  static Keys totals(Tally tally) {
    return new Keys()
        .put("send_count", tally.of(Tally.Fate.SENT))
        .put("recv_count", tally.of(Tally.Fate.RECEIVED))
        .put("drop_count", tally.of(Tally.Fate.DROPPED));
  }

  static void putByType(Tally tally, Keys keys) {
    keys.put("sent_stats", byType(tally, Tally.Fate.SENT))
        .put("received_stats", byType(tally, Tally.Fate.RECEIVED))
        .put("dropped_stats", byType(tally, Tally.Fate.DROPPED));
  }

  private static Keys byType(Tally tally, Tally.Fate fate) {
    return new Keys()
        .put("put", tally.of(fate, Header.Type.PUT))
        .put("get", tally.of(fate, Header.Type.GET))
        .put("reply", tally.of(fate, Header.Type.REPLY))
        .put("ack", tally.of(fate, Header.Type.ACK))
        .put("hello", 0);
  }

  static Keys priorities(long ofNet, long ofNid) {
    return new Keys().put("net priority", shown(ofNet)).put("nid priority", shown(ofNid));
  }

  private static long shown(long priority) {
    return priority == Udsp.NO_PRIORITY ? -1 : priority;
  }
}
