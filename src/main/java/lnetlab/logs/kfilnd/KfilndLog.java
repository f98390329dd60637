package lnetlab.logs.kfilnd;

import java.util.Locale;
import lnetlab.core.history.Fact;
import lnetlab.kfilnd.KfilndFact;
import lnetlab.kfilnd.PeerState;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.lnd.DriverFact;
import lnetlab.logs.DriverLog;
import lnetlab.nic.NicFact;
import lnetlab.release.Change;

/** Spells an interface's facts as {@code lctl dk} would, in the form of its release. */
final class KfilndLog implements DriverLog {
  private final LogPrefixes host;
  private Lines out = (level, file, function, text) -> {};

  KfilndLog(Source source) {
    host = new LogPrefixes(source);
  }

  @Override
  public void add(DriverFact fact, Lines lines) {
    out = lines;
    LogPrefixes.Tn tn = fact.tn() == DriverFact.NO_TRANSACTION ? null : host.find(fact.tn());
    if (fact instanceof KfilndFact.Allocated allocated) {
      allocated(host.allocate(allocated));
    } else if (fact instanceof KfilndFact.Lbug lbug) {
      lbug(lbug);
    } else if (tn != null) {
      transaction(tn, fact);
    } else {
      peer(fact);
    }
  }

  private void allocated(LogPrefixes.Tn tn) {
    KfilndFact.Allocated made = tn.made;
    out.add(
        DriverLog.Level.DEBUG,
        "kfilnd_tn.c",
        Change.COMMON_TN_ALLOCATION.isIn(host.release)
            ? "kfilnd_tn_alloc_common"
            : "kfilnd_tn_alloc_for_peer",
        tn.endpoint()
            + (host.isKeyed()
                ? " TN " + tn.id + " allocated with tmk " + made.mrKey()
                : " Transaction ID " + made.mrKey() + " allocated"));
    if (made.initiator() && !made.type().isHello()) {
      sized(tn, "kfilnd_send", made.size());
    }
  }

  private void sized(LogPrefixes.Tn tn, String function, int size) {
    out.add(
        DriverLog.Level.DEBUG,
        "kfilnd.c",
        function,
        tn.debugPrefix()
            + " KFILND_MSG_"
            + tn.made.type()
            + " in "
            + size
            + " bytes in "
            + LogPrefixes.fragments(size)
            + " frags");
  }

  private void transaction(LogPrefixes.Tn tn, Fact fact) {
    if (fact instanceof KfilndFact.Handling handling) {
      if (handling.event() == TnEvent.TIMEOUT && !tn.timedOut) {
        tn.timedOut = true;
        error(tn, "kfilnd_tn_timeout_work", "Bulk operation timeout");
      }
      debug(
          tn,
          function(handling.state()),
          host.name(handling.event()) + " event status " + handling.status());
    } else if (fact instanceof KfilndFact.Entered entered) {
      debug(
          tn,
          "kfilnd_tn_state_change",
          "TN_STATE_" + tn.state + " -> TN_STATE_" + entered.state() + " state change");
      tn.state = entered.state();
    } else if (fact instanceof KfilndFact.StatusChanged changed) {
      debug(
          tn, "kfilnd_tn_status_update", tn.status + " -> " + changed.status() + " status change");
      debug(
          tn,
          "kfilnd_tn_status_update",
          tn.health.number() + " -> " + changed.health().number() + " health status change");
      tn.status = changed.status();
      tn.health = changed.health();
    } else if (fact instanceof KfilndFact.Answering answering) {
      tn.answer = answering;
      sized(tn, "kfilnd_recv", answering.matched() ? tn.made.size() : 0);
    } else if (fact instanceof KfilndFact.ReplayQueued queued) {
      debug(
          tn, function(tn.state), queued.forHello() ? "hello response pending" : "Need to replay");
    } else if (fact instanceof KfilndFact.Freed freed) {
      debug(tn, "kfilnd_tn_free", "Transaction freed");
      host.free(freed.tn());
    } else if (fact instanceof NicFact.ReceivePosted posted) {
      out.add(
          DriverLog.Level.DEBUG,
          "kfilnd_ep.c",
          "kfilnd_ep_post_tagged_recv",
          tn.receiveText(posted));
    } else if (fact instanceof NicFact.PacketPosted posted) {
      String post =
          posted.packet().isTagged() ? posted.packet().toString().replace('-', '_') : "send";
      out.add(DriverLog.Level.DEBUG, "kfilnd_ep.c", "kfilnd_ep_post_" + post, tn.postText(posted));
    }
  }

  private void peer(Fact fact) {
    if (fact instanceof KfilndFact.HelloTaken hello) {
      host.takeHello(hello);
      peerLine(
          "process_hello",
          "Peer "
              + host.peer(hello.remote(), hello.sessionKey())
              + " negotiated version: "
              + hello.version());
    } else if (fact instanceof KfilndFact.PeerChanged changed) {
      String peer = host.peer(changed.remote(), changed.sessionKey());
      PeerState before = host.changePeer(changed);
      switch (changed.state()) {
        case NEW -> peerLine("get", peer + " peer entry allocated");
        case WAIT_RSP -> peerLine("process_hello", "Peer " + peer + " new -> wait response");
        case UPTODATE ->
            peerLine("process_hello", (host.isKeyed() ? "Peer " : "kp ") + peer + " is up-to-date");
        case STALE, DOWN ->
            peerLine(
                spell(changed.state()),
                peer + " " + spell(before) + " -> " + spell(changed.state()));
      }
    } else if (fact instanceof KfilndFact.PeerDeleted deleted) {
      peerLine(
          "del",
          host.peer(deleted.remote(), deleted.sessionKey())
              + (deleted.removed() ? " removed" : " marked for removal")
              + " from peer cache");
    }
  }

  private void lbug(KfilndFact.Lbug lbug) {
    LogPrefixes.Tn tn = host.find(lbug.tn());
    TnState state = lbug.state();
    String function = state == null ? "kfilnd_tn_event_handler" : function(state);
    if (tn != null && state != null) {
      error(tn, function, "Invalid " + host.name(lbug.event()) + " event");
    }
    out.add(DriverLog.Level.EMERGENCY, "kfilnd_tn.c", function, "LBUG");
  }

  private static String function(TnState state) {
    return "kfilnd_tn_state_" + state.name().toLowerCase(Locale.ROOT);
  }

  private void debug(LogPrefixes.Tn tn, String function, String text) {
    out.add(DriverLog.Level.DEBUG, "kfilnd_tn.c", function, tn.debugPrefix() + " " + text);
  }

  private void error(LogPrefixes.Tn tn, String function, String text) {
    out.add(DriverLog.Level.NET_ERROR, "kfilnd_tn.c", function, tn.errorPrefix() + " " + text);
  }

  private void peerLine(String function, String text) {
    out.add(DriverLog.Level.DEBUG, "kfilnd_peer.c", "kfilnd_peer_" + function, text);
  }

  private static String spell(PeerState state) {
    return state.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
