package lnetlab.run;

import lnetlab.conduct.RunFact;
import lnetlab.files.FileFact;
import lnetlab.history.Fact;
import lnetlab.kfilnd.DriverFact;
import lnetlab.kfilnd.PeerState;
import lnetlab.kfilnd.TnState;
import lnetlab.link.PacketFact;
import lnetlab.lnet.LnetFact;
import lnetlab.nic.NicFact;
import lnetlab.packet.PacketKind;
import lnetlab.result.Counter;
import lnetlab.workload.OpFact;
import org.jspecify.annotations.Nullable;

/** Counts the history. */
final class Tally {
  private final long[] counts = new long[Counter.values().length];

  void add(Fact fact) {
    if (fact instanceof DriverFact.Handling) {
      return;
    }
    Counter counter = counterOf(fact);
    if (counter != null) {
      counts[counter.ordinal()]++;
    }
    if (fact instanceof NicFact.PacketPosted posted
        && posted.packet() == PacketKind.HELLO_REQUEST) {
      counts[Counter.HELLOS.ordinal()]++;
    } else if (fact instanceof FileFact.Resent resent && resent.badChecksum()) {
      counts[Counter.CHECKSUM_ERRORS.ordinal()]++;
    }
  }

  private static @Nullable Counter counterOf(Fact fact) {
    if (fact instanceof DriverFact.Entered entered) {
      return entered.state() == TnState.WAIT_TIMEOUT_TAG_COMP ? Counter.TIMEOUTS : null;
    } else if (fact instanceof NicFact.PacketPosted) {
      return Counter.PACKETS;
    } else if (fact instanceof OpFact.OpStarted) {
      return Counter.OPERATIONS;
    } else if (fact instanceof OpFact.OpEnded ended) {
      return ended.status() == 0 ? Counter.SUCCEEDED : Counter.FAILED;
    } else if (fact instanceof LnetFact.ResponseTimedOut) {
      return Counter.TIMEOUTS;
    } else if (fact instanceof DriverFact.ReplayQueued) {
      return Counter.REPLAYS;
    } else if (fact instanceof LnetFact.CreditWait) {
      return Counter.CREDIT_WAITS;
    } else if (fact instanceof DriverFact.MessageDropped) {
      return Counter.DROPPED_MESSAGES;
    } else if (fact instanceof LnetFact.Unmatched) {
      return Counter.UNMATCHED_MESSAGES;
    } else if (fact instanceof PacketFact.PacketAbandoned) {
      return Counter.ABANDONED_PACKETS;
    } else if (fact instanceof DriverFact.PeerChanged changed) {
      return changed.state() == PeerState.NEW ? Counter.PEERS_CREATED : null;
    } else if (fact instanceof DriverFact.PeerDeleted deleted) {
      return deleted.removed() ? Counter.PEERS_DELETED : null;
    } else if (fact instanceof RunFact.Booted booted) {
      return booted.boot() > 0 ? Counter.REBOOTS : null;
    }
    return fact instanceof FileFact.Resent ? Counter.RESENDS : null;
  }

  long count(Counter counter) {
    return counts[counter.ordinal()];
  }
}
