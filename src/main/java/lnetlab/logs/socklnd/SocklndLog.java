package lnetlab.logs.socklnd;

import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.Header;
import lnetlab.lnd.TransferFact;
import lnetlab.logs.DriverLog;
import lnetlab.socklnd.SocklndFact;

/** Spells socklnd's facts as its real lines. The model has no ports or pointers to name. */
final class SocklndLog implements DriverLog {
  private static final String CORE = "socklnd.c";
  private static final String CALLBACKS = "socklnd_cb.c";
  private static final String POINTER = "0000000000000000";

  private final Nid own;

  SocklndLog(Source source) {
    own = source.directory().nidOf(source.id());
  }

  private static String id(Nid nid) {
    return "12345-" + nid;
  }

  private static String address(Nid nid) {
    return nid.host() + ":988";
  }

  @Override
  public void add(DriverFact fact, Lines out) {
    if (fact instanceof TransferFact.Began began && began.initiator()) {
      int pages = (began.size() + 4_095) / 4_096;
      out.add(
          DriverLog.Level.DEBUG,
          CALLBACKS,
          "ksocknal_send",
          "sending " + began.size() + " bytes in " + pages + " frags to " + id(began.peer()));
    } else if (fact instanceof SocklndFact.Connected up) {
      out.add(
          DriverLog.Level.DEBUG,
          CORE,
          "ksocknal_create_conn",
          "New conn "
              + id(up.peer())
              + " p 3.x "
              + own.host()
              + " -> "
              + address(up.peer())
              + " incarnation:"
              + up.incarnation()
              + " sched[0]");
    } else if (fact instanceof SocklndFact.Refused refused) {
      String why =
          switch (refused.why()) {
            case RACE -> "connection race resolution";
            case DUPLICATE -> "duplicate";
            case REBOOTED -> "peer_ni rebooted";
          };
      out.add(
          DriverLog.Level.DEBUG,
          CORE,
          "ksocknal_create_conn",
          "Not creating conn " + id(refused.peer()) + " type 1: " + why);
    } else {
      addFailure(fact, out);
    }
  }

  private static void addFailure(DriverFact fact, Lines out) {
    if (fact instanceof SocklndFact.ConnectFailed failed) {
      connectFailed(failed.peer(), failed.status(), out);
    } else if (fact instanceof SocklndFact.BackingOff refused) {
      out.add(
          DriverLog.Level.NET_ERROR,
          CALLBACKS,
          "ksocknal_launch_packet",
          "No usable routes to " + id(refused.peer()));
    } else if (fact instanceof SocklndFact.Deleted deleted) {
      int type =
          List.of(Header.Type.ACK, Header.Type.PUT, Header.Type.GET, Header.Type.REPLY)
              .indexOf(deleted.type());
      out.add(
          DriverLog.Level.NET_ERROR,
          CALLBACKS,
          "ksocknal_txlist_done",
          "Deleting packet type "
              + type
              + " len "
              + deleted.size()
              + " 0@<0:0>->"
              + deleted.destination());
    } else if (fact instanceof SocklndFact.WriteFailed failed) {
      out.add(
          DriverLog.Level.CONSOLE,
          CALLBACKS,
          "ksocknal_process_transmit",
          writeError(failed.peer(), failed.status()) + ": rc = " + failed.status());
    } else if (fact instanceof SocklndFact.TimedOut timeout) {
      timedOut(timeout, out);
    } else if (fact instanceof SocklndFact.Closed closed && closed.fromTcp()) {
      out.add(
          DriverLog.Level.ERROR,
          CALLBACKS,
          "ksocknal_process_receive",
          "["
              + POINTER
              + "] Error "
              + closed.status()
              + " on read from "
              + id(closed.peer())
              + " ip "
              + address(closed.peer()));
    } else if (fact instanceof SocklndFact.PartlyReceived part) {
      out.add(
          DriverLog.Level.ERROR,
          CORE,
          "ksocknal_destroy_conn",
          "Completing partial receive from "
              + id(part.peer())
              + "[2], ip "
              + address(part.peer())
              + ", with error, wanted: "
              + part.size()
              + ", left: "
              + part.size()
              + ", last alive is "
              + part.silentSeconds()
              + " secs ago");
    }
  }

  private static void connectFailed(Nid peer, int status, Lines out) {
    String start = "Connection to " + peer + " at host ";
    DriverLog.Level level = DriverLog.Level.NET_ERROR;
    String text;
    if (status == Errno.ECONNREFUSED.status()) {
      text = start + address(peer) + " was refused: check that Lustre is running on that node.";
    } else if (status == Errno.EHOSTUNREACH.status() || status == Errno.ENETUNREACH.status()) {
      text =
          start
              + peer.host()
              + " was unreachable: the network or that node may be down, or Lustre may be misconfigured.";
    } else if (status == Errno.ETIMEDOUT.status()) {
      text =
          start
              + address(peer)
              + " took too long: that node may be hung or experiencing high load.";
    } else if (status == Errno.ECONNRESET.status()) {
      level = DriverLog.Level.CONSOLE_ERROR;
      text =
          start
              + address(peer)
              + " was reset: is it running a compatible version of Lustre and is "
              + peer
              + " one of its NIDs?";
    } else {
      level = DriverLog.Level.CONSOLE_ERROR;
      text = "Unexpected error " + status + " connecting to " + peer + " at host " + address(peer);
    }
    out.add(level, "acceptor.c", "lnet_connect_console_error", text);
  }

  private static String writeError(Nid peer, int status) {
    if (status == Errno.ECONNRESET.status()) {
      return "Host "
          + peer.host()
          + " reset our connection while we were sending data; it may have rebooted";
    }
    return status == Errno.ETIMEDOUT.status()
        ? "Timeout error while writing to " + address(peer) + ". Closing socket"
        : "There was an unexpected network error while writing to " + peer.host();
  }

  private static void timedOut(SocklndFact.TimedOut timeout, Lines out) {
    String who = id(timeout.peer()) + " (" + address(timeout.peer()) + ")";
    switch (timeout.stall()) {
      case SENDING ->
          out.add(
              DriverLog.Level.NET_ERROR,
              CALLBACKS,
              "ksocknal_find_timed_out_conn",
              "Timeout sending data to " + who + " the network or that node may be down.");
      case RECEIVING ->
          out.add(
              DriverLog.Level.NET_ERROR,
              CALLBACKS,
              "ksocknal_find_timed_out_conn",
              "Timeout receiving from " + who + ", state 4 wanted 0 left 0");
      case ZERO_COPY ->
          out.add(
              DriverLog.Level.ERROR,
              CALLBACKS,
              "ksocknal_check_peer_timeouts",
              "Total "
                  + timeout.amount()
                  + " stale ZC_REQs for peer_ni "
                  + timeout.peer()
                  + " detected; the oldest("
                  + POINTER
                  + ") timed out "
                  + timeout.secondsLate()
                  + " secs ago, resid: 0, wmem: 0");
    }
  }
}
