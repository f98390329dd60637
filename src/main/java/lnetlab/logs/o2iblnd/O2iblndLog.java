package lnetlab.logs.o2iblnd;

import lnetlab.lnd.DriverFact;
import lnetlab.lnd.TransferFact;
import lnetlab.logs.DriverLog;
import lnetlab.o2iblnd.O2iblndFact;
import lnetlab.release.Change;
import lnetlab.release.Release;

/** Spells o2iblnd's facts as its real lines. The model has no pointers to name. */
final class O2iblndLog implements DriverLog {

  private static final String FILE = "o2iblnd_cb.c";
  private static final String POINTER = "0000000000000000";

  private final Release release;

  O2iblndLog(Source source) {
    release = source.release();
  }

  @Override
  public void add(DriverFact fact, Lines out) {
    if (fact instanceof TransferFact.Began began && began.initiator()) {
      int pages = (began.size() + 4_095) / 4_096;
      out.add(
          DriverLog.Level.DEBUG,
          FILE,
          "kiblnd_send",
          "sending " + began.size() + " bytes in " + pages + " frags to 12345-" + began.peer());
    } else if (fact instanceof O2iblndFact.Connected up) {
      out.add(
          DriverLog.Level.DEBUG,
          FILE,
          "kiblnd_cm_callback",
          "ESTABLISHED" + (up.active() ? "(active): " : " (passive): ") + up.peer());
    } else if (fact instanceof O2iblndFact.Raced race) {
      out.add(
          race.gaveWay() ? DriverLog.Level.NET_ERROR : DriverLog.Level.DEBUG,
          FILE,
          "kiblnd_passive_connect",
          "Conn race "
              + race.peer()
              + (race.gaveWay() ? ": unresolved after 20 attempts, letting lower NID win" : ""));
    } else if (fact instanceof O2iblndFact.Stale stale) {
      out.add(
          DriverLog.Level.WARNING,
          FILE,
          "kiblnd_passive_connect",
          "Conn stale "
              + stale.peer()
              + " version 12/12 incarnation "
              + stale.known()
              + "/"
              + stale.named());
    } else if (fact instanceof O2iblndFact.Refused refused) {
      String what =
          refused.retried()
              ? refused.stale() ? "reconnect (stale)" : "reconnect (conn race)"
              : "don't reconnect (no need)";
      out.add(
          DriverLog.Level.NET_ERROR,
          FILE,
          "kiblnd_check_reconnect",
          refused.peer()
              + ": "
              + what
              + ", 12, 12, msg_size: 4096, queue_depth: "
              + refused.queueDepth()
              + "/"
              + refused.queueDepth()
              + ", max_frags: 257/257");
    } else {
      addFailure(fact, out);
    }
  }

  private void addFailure(DriverFact fact, Lines out) {
    if (fact instanceof O2iblndFact.RequestExpired expired) {
      out.add(
          DriverLog.Level.NET_ERROR,
          FILE,
          "kiblnd_check_conns",
          "Timed out for RDMA connect request with "
              + expired.peer()
              + " ("
              + expired.seconds()
              + "s), aborting");
    } else if (fact instanceof O2iblndFact.ConnectFailed failed) {
      connectFailed(failed, out);
    } else if (fact instanceof O2iblndFact.WaitedTooLong late) {
      out.add(
          DriverLog.Level.WARNING,
          FILE,
          "kiblnd_check_conns",
          "Timed out tx for " + late.peer() + ": " + late.secondsLate() + " seconds");
    } else if (fact instanceof O2iblndFact.PostFailed failed) {
      out.add(
          DriverLog.Level.ERROR,
          FILE,
          "kiblnd_post_tx_locked",
          "posting transmit to " + failed.peer() + ": rc = -22");
    } else if (fact instanceof O2iblndFact.QueuePairFailed failed) {
      out.add(
          DriverLog.Level.NET_ERROR,
          FILE,
          "kiblnd_tx_complete",
          "Tx -> " + failed.peer() + " cookie 0x0 sending 1 waiting 0: failed 12");
    } else if (fact instanceof O2iblndFact.PutRefused refused) {
      out.add(DriverLog.Level.WARNING, FILE, "kiblnd_handle_rx", "PUT_NACK from " + refused.peer());
    } else if (fact instanceof O2iblndFact.TimedOut timeout) {
      timedOut(timeout, out);
    } else if (fact instanceof O2iblndFact.Closed closed) {
      String rest =
          (closed.hadQueued() ? "(sending)" : "") + (closed.hadActive() ? "(waiting)" : "");
      boolean quiet = closed.status() == 0 && rest.isEmpty();
      out.add(
          quiet ? DriverLog.Level.DEBUG : DriverLog.Level.NET_ERROR,
          FILE,
          "kiblnd_close_conn_locked",
          (quiet ? "closing" : "Closing")
              + " conn "
              + POINTER
              + " to "
              + closed.peer()
              + (quiet ? "" : ": error " + closed.status() + rest));
    }
  }

  private static void connectFailed(O2iblndFact.ConnectFailed failed, Lines out) {
    if (failed.failure() == O2iblndFact.Failure.NO_ADDRESS) {
      out.add(
          DriverLog.Level.NET_ERROR,
          FILE,
          "kiblnd_cm_callback",
          failed.peer() + ": ADDR ERROR -110 cm_id " + POINTER);
    } else if (failed.failure() == O2iblndFact.Failure.NO_LISTENER) {
      out.add(
          DriverLog.Level.NET_ERROR,
          FILE,
          "kiblnd_rejected",
          failed.peer() + " rejected: no listener at 987");
    } else if (failed.failure() == O2iblndFact.Failure.REJECTED) {
      out.add(
          DriverLog.Level.ERROR,
          FILE,
          "kiblnd_rejected",
          failed.peer() + " rejected: o2iblnd fatal error");
    }
    if (failed.messages() > 0) {
      out.add(
          DriverLog.Level.NET_ERROR,
          FILE,
          "kiblnd_peer_connect_failed",
          "Deleting messages for " + failed.peer() + ": connection failed");
    }
  }

  private void timedOut(O2iblndFact.TimedOut timeout, Lines out) {
    String flags =
        Change.NO_WSQ_FLAGS.isIn(release)
            ? ""
            : "(WSQ:"
                + (timeout.waiting() ? 1 : 0)
                + timeout.sending()
                + (timeout.queued() ? 1 : 0)
                + ")";
    out.add(
        DriverLog.Level.ERROR,
        FILE,
        "kiblnd_check_txs_locked",
        "Timed out tx: "
            + (timeout.queued() ? "tx_queue" : "active_txs")
            + flags
            + ", "
            + timeout.seconds()
            + " seconds");
    out.add(
        DriverLog.Level.ERROR,
        FILE,
        "kiblnd_check_conns",
        "Timed out RDMA with "
            + timeout.peer()
            + " ("
            + timeout.silentSeconds()
            + "): c: "
            + timeout.credits()
            + ", oc: "
            + timeout.owed()
            + ", rc: "
            + timeout.reserved());
  }
}
