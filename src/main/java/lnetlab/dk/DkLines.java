package lnetlab.dk;

import java.util.Arrays;
import java.util.Locale;
import lnetlab.conduct.RunFact;
import lnetlab.history.Fact;
import lnetlab.history.History;
import lnetlab.input.Names;
import lnetlab.kfilnd.DriverFact;
import lnetlab.kfilnd.PeerState;
import lnetlab.kfilnd.Release;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.lnet.Header;
import lnetlab.lnet.LnetFact;
import lnetlab.nic.NicFact;
import lnetlab.scenario.Scenario;
import lnetlab.time.Time;

/**
 * Spells a history as {@code lctl dk} would, in the form of each node's release. It tells only what
 * the real driver could: nothing here names an operation.
 */
public final class DkLines implements History {
  /** Where virtual time 0 lies on the logs' clock: November 2023. */
  public static final long EPOCH_SECONDS = 1_700_000_000;

  public static final int NO_TRANSACTION = -1;

  private static final String DEBUG = "00000800:00000200";
  private static final String ERROR = "00000800:00000100";
  private static final String EMERGENCY = "00000800:00040000";
  private static final String LNET_ERROR = "00000400:00020000";
  private static final String MARKER = "00000001:02000400";

  /** Takes each line, with the number of the transaction that it is about. */
  @FunctionalInterface
  public interface Sink {
    void line(int node, int tn, String text);
  }

  private final Scenario scenario;
  private final Sink sink;
  private final DkNode[] nodes;
  private long time;
  private int node;

  public DkLines(Scenario scenario, Sink sink) {
    this.scenario = scenario;
    this.sink = sink;
    nodes = new DkNode[scenario.nodes().size()];
    Arrays.setAll(
        nodes, i -> new DkNode(scenario.nodes(), i, 0, scenario.plans().get(i).driver().release()));
  }

  @Override
  public void add(long time, int node, Fact fact) {
    this.time = time;
    this.node = node;
    if (fact instanceof RunFact.Booted booted) {
      nodes[node] = new DkNode(scenario.nodes(), node, booted.boot(), booted.release());
      write(
          MARKER,
          "debug.c",
          "libcfs_debug_mark_buffer",
          NO_TRANSACTION,
          "DEBUG MARKER: " + nodes[node].nid() + " boots " + booted.release() + " in lnetlab");
    } else if (fact instanceof DriverFact.Allocated allocated) {
      allocated(nodes[node].allocate(allocated));
    } else if (fact instanceof DriverFact.Lbug lbug) {
      lbug(lbug);
    } else if (fact instanceof LnetFact.Unmatched unmatched) {
      unmatched(unmatched);
    } else if (fact instanceof DriverFact || fact instanceof NicFact) {
      DkNode.Tn tn = nodes[node].find(transactionOf(fact));
      if (tn != null) {
        transaction(tn, fact);
      } else {
        peer(fact);
      }
    }
  }

  /** The transaction that a fact is about, or {@link #NO_TRANSACTION}. */
  public static int transactionOf(Fact fact) {
    if (fact instanceof DriverFact.Handling handling) {
      return handling.tn();
    } else if (fact instanceof DriverFact.Entered entered) {
      return entered.tn();
    } else if (fact instanceof DriverFact.StatusChanged changed) {
      return changed.tn();
    } else if (fact instanceof DriverFact.Answering answering) {
      return answering.tn();
    } else if (fact instanceof DriverFact.ReplayQueued queued) {
      return queued.tn();
    } else if (fact instanceof DriverFact.Freed freed) {
      return freed.tn();
    } else if (fact instanceof NicFact.PacketPosted posted) {
      return posted.tn();
    }
    return fact instanceof NicFact.ReceivePosted posted ? posted.tn() : NO_TRANSACTION;
  }

  private void allocated(DkNode.Tn tn) {
    DkNode host = nodes[node];
    DriverFact.Allocated made = tn.made;
    write(
        DEBUG,
        "kfilnd_tn.c",
        host.release.isAtLeast(Release.V2_15_61)
            ? "kfilnd_tn_alloc_common"
            : "kfilnd_tn_alloc_for_peer",
        made.tn(),
        tn.endpoint()
            + (host.isKeyed()
                ? " TN " + tn.id + " allocated with tmk " + made.mrKey()
                : " Transaction ID " + made.mrKey() + " allocated"));
    if (made.initiator() && !made.type().isHello()) {
      sized(tn, "kfilnd_send", made.size());
    }
  }

  private void sized(DkNode.Tn tn, String function, int size) {
    write(
        DEBUG,
        "kfilnd.c",
        function,
        tn.made.tn(),
        tn.debugPrefix()
            + " KFILND_MSG_"
            + tn.made.type()
            + " in "
            + size
            + " bytes in "
            + DkNode.fragments(size)
            + " frags");
  }

  private void transaction(DkNode.Tn tn, Fact fact) {
    if (fact instanceof DriverFact.Handling handling) {
      if (handling.event() == TnEvent.TIMEOUT && !tn.timedOut) {
        tn.timedOut = true;
        error(tn, "kfilnd_tn_timeout_work", "Bulk operation timeout");
      }
      debug(
          tn,
          function(handling.state()),
          nodes[node].name(handling.event()) + " event status " + handling.status());
    } else if (fact instanceof DriverFact.Entered entered) {
      debug(
          tn,
          "kfilnd_tn_state_change",
          "TN_STATE_" + tn.state + " -> TN_STATE_" + entered.state() + " state change");
      tn.state = entered.state();
    } else if (fact instanceof DriverFact.StatusChanged changed) {
      debug(
          tn, "kfilnd_tn_status_update", tn.status + " -> " + changed.status() + " status change");
      debug(
          tn,
          "kfilnd_tn_status_update",
          tn.health.number() + " -> " + changed.health().number() + " health status change");
      tn.status = changed.status();
      tn.health = changed.health();
    } else if (fact instanceof DriverFact.Answering answering) {
      tn.answer = answering;
      sized(tn, "kfilnd_recv", answering.matched() ? tn.made.size() : 0);
    } else if (fact instanceof DriverFact.ReplayQueued queued) {
      debug(
          tn, function(tn.state), queued.forHello() ? "hello response pending" : "Need to replay");
    } else if (fact instanceof DriverFact.Freed freed) {
      debug(tn, "kfilnd_tn_free", "Transaction freed");
      nodes[node].free(freed.tn());
    } else if (fact instanceof NicFact.ReceivePosted posted) {
      write(
          DEBUG, "kfilnd_ep.c", "kfilnd_ep_post_tagged_recv", posted.tn(), tn.receiveText(posted));
    } else if (fact instanceof NicFact.PacketPosted posted) {
      String post =
          posted.packet().isTagged() ? posted.packet().name().toLowerCase(Locale.ROOT) : "send";
      write(DEBUG, "kfilnd_ep.c", "kfilnd_ep_post_" + post, posted.tn(), tn.postText(posted));
    }
  }

  private void peer(Fact fact) {
    DkNode host = nodes[node];
    if (fact instanceof DriverFact.HelloTaken hello) {
      host.takeHello(hello);
      peerLine(
          "process_hello",
          "Peer "
              + host.peer(hello.remote(), hello.sessionKey())
              + " negotiated version: "
              + hello.version());
    } else if (fact instanceof DriverFact.PeerChanged changed) {
      String peer = host.peer(changed.remote(), changed.sessionKey());
      PeerState before = host.changePeer(changed);
      switch (changed.state()) {
        case NEW -> peerLine("get", peer + " peer entry allocated");
        case WAIT_RSP -> peerLine("process_hello", "Peer " + peer + " new -> wait response");
        case UPTODATE ->
            peerLine("process_hello", (host.isKeyed() ? "Peer " : "kp ") + peer + " is up-to-date");
        case STALE, DOWN ->
            peerLine(
                Names.of(changed.state()),
                peer + " " + Names.of(before) + " -> " + Names.of(changed.state()));
      }
    } else if (fact instanceof DriverFact.PeerDeleted deleted) {
      peerLine(
          "del",
          host.peer(deleted.remote(), deleted.sessionKey())
              + (deleted.removed() ? " removed" : " marked for removal")
              + " from peer cache");
    }
  }

  private void unmatched(LnetFact.Unmatched unmatched) {
    Header header = unmatched.header();
    write(
        LNET_ERROR,
        "lib-move.c",
        "lnet_parse_" + Names.of(header.type()),
        NO_TRANSACTION,
        "Dropping "
            + header.type()
            + " from 12345-"
            + scenario.nodes().nid(unmatched.from())
            + " portal "
            + header.portal()
            + " match "
            + Long.toUnsignedString(header.matchBits())
            + " offset 0 length "
            + header.size());
  }

  private void lbug(DriverFact.Lbug lbug) {
    DkNode.Tn tn = nodes[node].find(lbug.tn());
    TnState state = lbug.state();
    String function = state == null ? "kfilnd_tn_event_handler" : function(state);
    if (tn != null && state != null) {
      error(tn, function, "Invalid " + nodes[node].name(lbug.event()) + " event");
    }
    write(EMERGENCY, "kfilnd_tn.c", function, lbug.tn(), "LBUG");
  }

  private static String function(TnState state) {
    return "kfilnd_tn_state_" + state.name().toLowerCase(Locale.ROOT);
  }

  private void debug(DkNode.Tn tn, String function, String text) {
    write(DEBUG, "kfilnd_tn.c", function, tn.made.tn(), tn.debugPrefix() + " " + text);
  }

  private void error(DkNode.Tn tn, String function, String text) {
    write(ERROR, "kfilnd_tn.c", function, tn.made.tn(), tn.errorPrefix() + " " + text);
  }

  private void peerLine(String function, String text) {
    write(DEBUG, "kfilnd_peer.c", "kfilnd_peer_" + function, NO_TRANSACTION, text);
  }

  /** The model has no CPU, thread or source line to name, so those fields are 0. */
  private void write(String mask, String file, String function, int tn, String text) {
    String micros = Long.toString(1_000_000 + time % Time.SECOND / Time.MICROSECOND).substring(1);
    sink.line(
        node,
        tn,
        mask
            + ":0.0:"
            + (EPOCH_SECONDS + time / Time.SECOND)
            + "."
            + micros
            + ":0:0:0:("
            + file
            + ":0:"
            + function
            + "()) "
            + text);
  }
}
