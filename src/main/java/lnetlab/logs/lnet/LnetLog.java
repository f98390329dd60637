package lnetlab.logs.lnet;

import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import lnetlab.core.address.Directory;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Draw;
import lnetlab.lnd.Header;
import lnetlab.lnet.LnetFact;
import lnetlab.logs.DriverLog;
import lnetlab.release.Change;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** Spells the facts of one boot's LNet as the real code logs them. */
public final class LnetLog {
  private static final String MOVE = "lib-move.c";

  /** Lustre's process id, which it prints before a NID. */
  private static final String PID = "12345-";

  private final int node;
  private final Directory directory;
  private final Release release;
  private final boolean site;
  private final MonitorLog monitor;
  private final Set<Nid> removed = new HashSet<>();
  private LnetFact.@Nullable Delivered lastDelivery;

  /** {@code site} is whether the node has {@code nids}. */
  public LnetLog(int node, Directory directory, Release release, boolean site, long bootTime) {
    this.node = node;
    this.directory = directory;
    this.release = release;
    this.site = site;
    monitor = new MonitorLog(bootTime);
  }

  /**
   * Writes the periodic lines that fell due before this time, each through the lines for its own.
   */
  public void catchUp(long time, LongFunction<DriverLog.Lines> out) {
    if (site && Change.RECOVERY_SUMMARY.isIn(release)) {
      monitor.catchUp(time, out);
    }
  }

  public void add(long time, LnetFact fact, DriverLog.Lines out) {
    monitor.add(time, fact);
    if (fact instanceof LnetFact.Delivered delivered) {
      lastDelivery = delivered;
    } else if (fact instanceof LnetFact.InterfaceChanged changed) {
      if (changed.added()) {
        removed.remove(changed.nid());
      } else {
        removed.add(changed.nid());
      }
    } else if (fact instanceof LnetFact.LinkChanged link) {
      linkChanged(link, out);
    } else if (fact instanceof LnetFact.Unmatched unmatched) {
      unmatched(unmatched, out);
    } else if (fact instanceof LnetFact.Dropped dropped) {
      dropped(dropped, out);
    } else if (fact instanceof LnetFact.NoPath none) {
      noPath(none, out);
    } else if (fact instanceof LnetFact.NidMismatch mismatch) {
      mismatch(mismatch, out);
    } else if (fact instanceof LnetFact.RouteFlagged route) {
      out.add(
          DriverLog.Level.ERROR,
          "lib-lnet.h",
          "lnet_set_route_aliveness",
          "route to "
              + route.net()
              + " through "
              + route.gateway()
              + " has gone from "
              + (route.up() ? "down to up" : "up to down"));
    } else if (fact instanceof LnetFact.ResponseOverdue overdue) {
      out.add(
          DriverLog.Level.DEBUG,
          MOVE,
          "lnet_finalize_expired_responses",
          "Response timeout: md = " + pointer(overdue.cookie()) + ": nid = " + overdue.hop());
    } else if (fact instanceof LnetFact.RecoveryFailed failed) {
      out.add(
          Change.RECOVERY_SUMMARY.isIn(release) ? DriverLog.Level.DEBUG : DriverLog.Level.ERROR,
          MOVE,
          "lnet_handle_recovery_reply",
          (failed.local() ? "local" : "peer")
              + " NI ("
              + failed.nid()
              + ") recovery failed with "
              + failed.status());
    } else if (fact instanceof LnetFact.NidKept kept) {
      out.add(
          DriverLog.Level.ERROR,
          "peer.c",
          "lnet_peer_merge_data",
          "Error "
              + (kept.adding() ? "adding" : "deleting")
              + " NID "
              + kept.nid()
              + (kept.adding() ? " to" : " from")
              + " peer "
              + kept.peer()
              + ": "
              + kept.status());
    }
  }

  /** On the maintenance branch each driver has its own line for this, and those are not written. */
  private void linkChanged(LnetFact.LinkChanged link, DriverLog.Lines out) {
    if (Change.LINK_STATE_LINE.isIn(release)) {
      out.add(
          DriverLog.Level.DEBUG,
          "config.c",
          "lnet_set_link_fatal_state",
          link.nid() + ": set link fatal state to " + (link.up() ? 0 : 1));
    }
  }

  private void unmatched(LnetFact.Unmatched fact, DriverLog.Lines out) {
    Header header = fact.header();
    Nid source = directory.nidOf(fact.from());
    String function = "lnet_parse_" + header.type().name().toLowerCase(Locale.ROOT);
    String start = "Dropping " + header.type() + " from " + PID + source;
    String request =
        start
            + " portal "
            + header.portal()
            + " match "
            + Long.toUnsignedString(header.matchBits())
            + " offset 0 length "
            + header.size();
    if (!site) {
      out.add(DriverLog.Level.ERROR, MOVE, function, request);
      return;
    }
    // A handle names the boot, which is the top of a cookie, and then the buffer.
    String handle =
        " invalid MD 0x"
            + Long.toHexString((header.cookie() >>> 40) + 1)
            + ".0x"
            + Long.toHexString(header.cookie());
    out.add(
        header.type() == Header.Type.ACK ? DriverLog.Level.DEBUG : DriverLog.Level.NET_ERROR,
        MOVE,
        function,
        switch (header.type()) {
          case PUT -> request + ": 4";
          case GET -> request;
          case REPLY -> receiverOf(header, source) + ": " + start + " for" + handle;
          case ACK -> receiverOf(header, source) + ": " + start + " to" + handle;
        });
  }

  /**
   * The history has no arrivals of LNet's own messages, so the node's NID on that net stands in.
   */
  private Nid receiverOf(Header header, Nid source) {
    return lastDelivery != null && lastDelivery.envelope().header().equals(header)
        ? lastDelivery.envelope().destination()
        : directory.byNode().get(node).stream()
            .filter(source::sharesNetWith)
            .findFirst()
            .orElse(directory.primaryOf(node));
  }

  private void dropped(LnetFact.Dropped fact, DriverLog.Lines out) {
    Nid destination = fact.envelope().destination();
    Header.Type type = fact.envelope().header().type();
    String from = fact.hop() + ", src " + fact.envelope().source();
    switch (fact.reason()) {
      case PAST_DEADLINE, PEER_NOT_ALIVE ->
          out.add(
              DriverLog.Level.NET_ERROR,
              MOVE,
              "lnet_post_send_locked",
              "Dropping message for "
                  + PID
                  + fact.hop()
                  + (fact.reason() == LnetFact.Reason.PAST_DEADLINE
                      ? ": exceeded message deadline"
                      : ": peer not alive"));
      case BAD_DESTINATION -> {
        if (!removed.contains(destination)) {
          out.add(
              DriverLog.Level.ERROR,
              MOVE,
              "lnet_parse",
              from
                  + ": Bad dest nid "
                  + destination
                  + (destination.sharesNetWith(fact.hop())
                      ? " (should have been sent direct)"
                      : " (it's my nid but on a different network)"));
        }
      }
      case NOT_ROUTING ->
          out.add(
              DriverLog.Level.ERROR,
              MOVE,
              "lnet_parse",
              from + ": Dropping message for " + destination + " (routing not enabled)");
      case ASYMMETRIC_ROUTE ->
          out.add(
              DriverLog.Level.ERROR,
              MOVE,
              "lnet_parse",
              from + ": Dropping asymmetrical route " + type);
      case RULE ->
          out.add(
              DriverLog.Level.DEBUG,
              MOVE,
              "lnet_parse",
              from
                  + ", dst "
                  + destination
                  + ": Dropping "
                  + type
                  + " to simulate silent message loss");
    }
  }

  private static void noPath(LnetFact.NoPath fact, DriverLog.Lines out) {
    String text =
        fact.hasRoutes()
            ? "no route to "
                + fact.destination()
                + " from "
                + Objects.toString(fact.source(), "<?>")
            : fact.source() == null
                ? "peer " + fact.destination() + " has no available nets"
                : "Unable to send message from "
                    + fact.source()
                    + " to "
                    + fact.destination()
                    + " - Route table may be misconfigured";
    out.add(DriverLog.Level.ERROR, MOVE, "lnet_handle_find_routed_path", text);
  }

  /** Without {@code match-any-peer-nid}, LNet passes such a buffer over in silence. */
  private static void mismatch(LnetFact.NidMismatch fact, DriverLog.Lines out) {
    if (fact.accepted() || !fact.samePeer()) {
      String sender = pointer(fact.primary().hashCode());
      out.add(
          DriverLog.Level.WARNING,
          "lib-ptl.c",
          "lnet_try_match_md",
          "message from "
              + PID
              + fact.primary()
              + " matched "
              + Long.toUnsignedString(fact.matchBits())
              + " with NID mismatch "
              + fact.named()
              + (fact.accepted()
                  ? " accepted (same peer "
                  : " rejected (different peer " + pointer(fact.named().hashCode()) + " != ")
              + sender
              + ")");
    }
  }

  /** The kernel prints a hash of 32 bits in place of an address. */
  private static String pointer(long identity) {
    return HexFormat.of().toHexDigits(Draw.mix(identity) >>> Integer.SIZE);
  }
}
