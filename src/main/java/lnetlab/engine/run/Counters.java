package lnetlab.engine.run;

import lnetlab.app.workload.OpFact;
import lnetlab.check.Duplicates;
import lnetlab.core.history.Fact;
import lnetlab.host.RunFact;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.FactClass;
import lnetlab.lnet.LnetFact;
import lnetlab.net.PacketFact;
import lnetlab.net.PacketKind;
import lnetlab.nic.NicFact;
import lnetlab.result.Counter;
import lnetlab.rpc.FileFact;
import lnetlab.rpc.ImportState;
import lnetlab.rpc.RpcFact;
import org.jspecify.annotations.Nullable;

/** Counts the history. */
final class Counters {
  private final long[] counts = new long[Counter.values().length];
  private final Duplicates duplicates = new Duplicates();

  void add(Fact fact) {
    Counter counter = counterOf(fact);
    if (counter != null) {
      raise(counter);
    }
    if (fact instanceof FileFact.Resent resent && resent.badChecksum()) {
      raise(Counter.CHECKSUM_ERRORS);
    }
    if (duplicates.add(fact)) {
      raise(Counter.DUPLICATE_MESSAGES);
    }
  }

  void addOfDriver(Fact fact, FactClass type) {
    DriverFact.Counted counted = type.counted(fact);
    if (counted != null) {
      raise(counterOf(counted));
    } else if (fact instanceof NicFact.PacketPosted posted) {
      raise(Counter.PACKETS);
      if (posted.packet().purpose() == PacketKind.Purpose.GREETING) {
        raise(Counter.HELLOS);
      }
    }
  }

  private void raise(Counter counter) {
    counts[counter.ordinal()]++;
  }

  private static Counter counterOf(DriverFact.Counted counted) {
    return switch (counted) {
      case TIMEOUT -> Counter.TIMEOUTS;
      case REPLAY -> Counter.REPLAYS;
      case DROPPED_MESSAGE -> Counter.DROPPED_MESSAGES;
      case PEER_CREATED -> Counter.PEERS_CREATED;
      case PEER_DELETED -> Counter.PEERS_DELETED;
    };
  }

  private static @Nullable Counter counterOf(Fact fact) {
    if (fact instanceof OpFact.OpStarted) {
      return Counter.OPERATIONS;
    } else if (fact instanceof OpFact.OpEnded ended) {
      return ended.status() == 0 ? Counter.SUCCEEDED : Counter.FAILED;
    } else if (fact instanceof LnetFact.ResponseTimedOut) {
      return Counter.TIMEOUTS;
    } else if (fact instanceof LnetFact.Dispatched sent) {
      return sent.forwarded() && sent.resends() == 0 ? Counter.FORWARDED_MESSAGES : null;
    } else if (fact instanceof LnetFact.Resent resent) {
      return resent.op().isNone() ? null : Counter.RESENT_MESSAGES;
    } else if (fact instanceof LnetFact.CreditWait) {
      return Counter.CREDIT_WAITS;
    } else if (fact instanceof LnetFact.Unmatched) {
      return Counter.UNMATCHED_MESSAGES;
    } else if (fact instanceof PacketFact.PacketAbandoned) {
      return Counter.ABANDONED_PACKETS;
    } else if (fact instanceof RunFact.Booted booted) {
      return booted.boot() > 0 ? Counter.REBOOTS : null;
    }
    if (fact instanceof RpcFact own) {
      return own instanceof RpcFact.Evicted
          ? Counter.EVICTIONS
          : own instanceof RpcFact.Expired
              ? Counter.RPC_TIMEOUTS
              : own instanceof RpcFact.StateEntered entered
                      && entered.state() == ImportState.RECOVER
                  ? Counter.RECONNECTS
                  : null;
    }
    return fact instanceof FileFact.Resent ? Counter.RESENDS : null;
  }

  long count(Counter counter) {
    return counts[counter.ordinal()];
  }
}
