package lnetlab.logs.kfilnd;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.kfilnd.TnEvent;

/** When each hello went, came and was answered. That decides which session key a target uses. */
final class Hellos {
  private static final int MOST_KEPT = 200_000;

  /** One exchange. A time that the log lacks is {@link Time#NEVER}. */
  static final class Hello {
    final long sent;
    long arrived = Time.NEVER;
    long answered = Time.NEVER;

    /** Whether a bulk transfer set it off. */
    boolean forBulk;

    Hello(long sent) {
      this.sent = sent;
    }
  }

  private record Way(Nid from, Nid to) {}

  private final Map<Way, List<Hello>> ways = new HashMap<>();
  private int kept;

  void take(long time, Statement.Subject subject, TnEvent event) {
    Nid peer = subject.peer();
    if (peer == null) {
      return;
    }
    if (event == TnEvent.TX_HELLO && kept++ < MOST_KEPT) {
      ways.computeIfAbsent(new Way(subject.local(), peer), unused -> new ArrayList<>())
          .add(new Hello(time));
    } else if (event == TnEvent.INIT_BULK) {
      List<Hello> own = between(subject.local(), peer);
      if (!own.isEmpty() && time - last(own).sent <= Time.MICROSECOND) {
        last(own).forBulk = true;
      }
    } else if (event == TnEvent.RX_HELLO) {
      // The event does not say whether it is a request or a response.
      List<Hello> theirs = between(peer, subject.local());
      List<Hello> own = between(subject.local(), peer);
      if (!theirs.isEmpty() && last(theirs).arrived == Time.NEVER) {
        last(theirs).arrived = time;
      } else if (!own.isEmpty() && last(own).answered == Time.NEVER) {
        last(own).answered = time;
      }
    }
  }

  private static Hello last(List<Hello> hellos) {
    return hellos.get(hellos.size() - 1);
  }

  /** In the order sent. */
  List<Hello> between(Nid from, Nid to) {
    return ways.getOrDefault(new Way(from, to), List.of());
  }
}
