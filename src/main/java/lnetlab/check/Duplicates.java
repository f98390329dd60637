package lnetlab.check;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import lnetlab.app.workload.Parts;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.lnd.Header;
import lnetlab.lnet.LnetFact;
import lnetlab.rpc.FileFact;

/**
 * Counts the messages that reach their destination a second time because LNet sent them again. A
 * second answer to a request that came twice was not sent again, and so is none.
 */
public final class Duplicates {
  private static final int PORTALS = 64;

  private record Kind(OpId op, Header.Type type) {}

  /**
   * A bit for each message that has arrived, since a router may resend long after its operation
   * ended.
   */
  private final Long2LongOpenHashMap arrived = new Long2LongOpenHashMap();

  /** The same for the messages after the first of a large transfer. */
  private final Map<OpId, Set<Integer>> laterParts = new HashMap<>();

  /** The resends that have not yet made a duplicate. Each can make one. */
  private final Map<Kind, Integer> resends = new HashMap<>();

  /** Takes the next fact of a history, and tells whether it is the arrival of a duplicate. */
  public boolean add(Fact fact) {
    if (fact instanceof LnetFact.Delivered delivered) {
      OpId op = delivered.op();
      Header header = delivered.envelope().header();
      int part = Parts.in(header.matchBits(), op);
      if (part > 0) {
        return !laterParts
                .computeIfAbsent(op, unused -> new HashSet<>())
                .add(part << 2 | header.type().ordinal())
            && takeResend(new Kind(op, header.type()));
      }
      long word = wordOf(op, header.type(), header.portal());
      long before = arrived.put(word, arrived.get(word) | bitOf(op));
      return (before & bitOf(op)) != 0 && takeResend(new Kind(op, header.type()));
    } else if (fact instanceof LnetFact.Resent resent && !resent.op().isNone()) {
      resends.merge(new Kind(resent.op(), resent.type()), 1, Integer::sum);
    } else if (fact instanceof FileFact.Resent again && !arrived.isEmpty()) {
      forget(again.op());
    }
    return false;
  }

  private boolean takeResend(Kind kind) {
    boolean resent = resends.containsKey(kind);
    resends.computeIfPresent(kind, (unused, count) -> count > 1 ? count - 1 : null);
    return resent;
  }

  /** A file client's next attempt consists of new messages. */
  private void forget(OpId op) {
    laterParts.remove(op);
    for (Header.Type type : Header.Type.values()) {
      for (int portal = 0; portal < PORTALS; portal++) {
        long word = wordOf(op, type, portal);
        arrived.replace(word, arrived.get(word) & ~bitOf(op));
      }
    }
  }

  private static long wordOf(OpId op, Header.Type type, int portal) {
    return (op.bits() / Long.SIZE * PORTALS + portal) << 2 | type.ordinal();
  }

  private static long bitOf(OpId op) {
    return 1L << op.ordinal() % Long.SIZE;
  }
}
