package lnetlab.logs.incident;

import static lnetlab.logs.incident.Cause.CONFIG_MISMATCH;
import static lnetlab.logs.incident.Cause.EVICTION;
import static lnetlab.logs.incident.Cause.FAILOVER;
import static lnetlab.logs.incident.Cause.MODULE_MISMATCH;
import static lnetlab.logs.incident.Cause.OTHER;
import static lnetlab.logs.incident.Cause.OUT_OF_MEMORY;
import static lnetlab.logs.incident.Cause.PEER_UNREACHABLE;
import static lnetlab.logs.incident.Cause.RESPONSE_TIMEOUT;
import static lnetlab.logs.incident.Cause.STORAGE_STALL;
import static lnetlab.logs.incident.Symptom.echo;
import static lnetlab.logs.incident.Symptom.fault;
import static lnetlab.logs.incident.Symptom.recovery;
import static lnetlab.logs.incident.Symptom.usual;

import java.util.List;
import java.util.stream.Stream;

/**
 * Lustre's messages about targets: their evictions, their failover, their storage, and mounting
 * them.
 */
final class TargetSymptoms {
  private static final String FAILED = "operation * to node {nid} failed: rc = ";

  static final Symptom LOST =
      echo(RESPONSE_TIMEOUT, "the connection to a service at {nid} was lost", "(at {nid}) was lost")
          .with(Symptom.Trait.OF_TARGET);

  /** Older servers log the same words for each client that connects. */
  static final Symptom RESTORED =
      recovery(
              "the connection to {nid} was restored",
              Stream.of("-osc-", "-mdc-", "-lwp-", "-osp-", "MGC")
                  .map(device -> device + "*Connection restored to *(at {nid})")
                  .toArray(String[]::new))
          .with(Symptom.Trait.OF_TARGET);

  /** No one line says this. It follows from those two. */
  static final Symptom MOVED = fault(FAILOVER, "a target failed over from {nid}: {target}");

  private static final List<Symptom> EVICTIONS =
      List.of(
          fault(
                  EVICTION,
                  "the client at {nid} was evicted by the ping timer, since the server had not heard from it",
                  "haven't heard from client *(at {nid})")
              .ofKind("ping"),
          fault(
                  EVICTION,
                  "the client at {nid} was evicted by the lock callback timer, since it did not give a lock back in time",
                  "lock callback timer expired after *evicting client at {nid}",
                  "client (nid {nid}) failed to reply to",
                  "client (nid {nid}) returned error from",
                  "A client on nid {nid} was evicted due to a lock")
              .ofKind("lock-callback"),
          fault(
                  EVICTION,
                  "the clients that did not come back for a target's recovery were evicted",
                  "recovery is timed out, evict stale exports",
                  "disconnecting {n} stale clients")
              .ofKind("recovery"),
          fault(
                  EVICTION,
                  "the client at {nid} was evicted by an administrator",
                  "evicting *(at {nid}) by administrative request",
                  "evicting * by administrative request")
              .ofKind("administrator"),
          echo(EVICTION, "a server evicted this client", "This client was evicted by")
              .with(Symptom.Trait.OF_TARGET),
          echo(
              EVICTION,
              "the MGS no longer knew this client, as after an eviction or its own restart",
              "Evicted from"),
          echo(
              EVICTION,
              "an evicted client discarded data that it had not written back",
              "dirty page discard"),
          echo(
              OTHER,
              "a server no longer knew this client, as after an eviction or a restart",
              "operation * to node * failed: rc = -107",
              "operation * to node * failed: rc -107",
              "failed due bad handle"),
          echo(
              OTHER,
              "locks and files were cleaned up after a lost connection",
              "namespace resource * refcount nonzero",
              "mdc close failed",
              "IMP_INVALID",
              "IMP_CLOSED",
              "ldlm_cancel from * with bad export cookie",
              "lock on destroyed export"));

  private static final List<Symptom> FAILOVERS =
      List.of(
          fault(
                  FAILOVER,
                  "a server was told to stop {target}, so that it can fail over",
                  "Failing over")
              .with(Symptom.Trait.OF_TARGET),
          fault(FAILOVER, "{nid} answered that its target had stopped", FAILED + "-19").unproven(),
          echo(
              FAILOVER,
              "a client asked for a target that is not mounted here",
              "ot available for connect from"),
          echo(
              FAILOVER,
              "a target was mounted, and waited for its former clients",
              "Will be in recovery for at least",
              "in recovery but waiting for the first client",
              "Denying connection for new client",
              "reconnected, waiting for {n} clients in recovery",
              "is performing recovery, of which this client is not a part",
              "Recovery already passed deadline"),
          echo(
              FAILOVER,
              "a target was unmounted",
              "server umount * complete",
              "is waiting for obd_unlinked_exports"),
          recovery("a target's recovery ended", "Recovery over after"),
          LOST,
          RESTORED);

  private static final List<Symptom> STORAGE =
      List.of(
          echo(
              STORAGE_STALL,
              "a service thread was inactive for minutes, and may be hung",
              "ervice thread pid {n} was inactive for"),
          echo(
              STORAGE_STALL,
              "a hung service thread went on",
              "ervice thread pid {n} completed after"),
          echo(
              STORAGE_STALL,
              "the server fell behind with its requests",
              "is processing requests too slowly",
              "This server is not able to keep up with request traffic",
              "Couldn't add any time",
              "Could not add any time"),
          fault(
                  STORAGE_STALL,
                  "the target's disks were slow",
                  "slow journal start",
                  "slow commitrw commit",
                  "slow direct_io",
                  "slow brw_start",
                  "slow i_mutex",
                  "slow setattr",
                  "slow creates")
              .unproven(),
          fault(STORAGE_STALL, "the target of {nid} has turned read-only", FAILED + "-30"),
          fault(
              STORAGE_STALL,
              "a target has turned read-only",
              "rc = -30",
              "transaction * commit error"),
          fault(
              STORAGE_STALL,
              "a target's own records do not fit its disk",
              "using the wrong disk",
              "in last rcvd is different with the index",
              "stored in last_rcvd*is bad"),
          echo(OTHER, "a target is full, or a quota is used up", "rc = -28", "rc = -122")
              .doubting(
                  Doubt.of(
                      "a full target and a quota",
                      "run 'lfs df' and 'lfs quota'",
                      Suspect.STORAGE)),
          echo(
              OUT_OF_MEMORY,
              "Lustre could not get memory",
              "rc = -12:",
              "alloc of * failed",
              "Out of memory"));

  private static final List<Symptom> MOUNTING =
      List.of(
          fault(MODULE_MISMATCH, "Lustre could not load one of its modules", "Can't load module '")
              .unproven(),
          fault(
                  CONFIG_MISMATCH,
                  "the MGS does not know the file system that the mount named",
                  "could not be read from the MGS",
                  "onfiguration from log * failed from the MGS (-2)",
                  "The configuration from log * failed (-2)")
              .advising("Check its name in the mount command."),
          fault(
              CONFIG_MISMATCH,
              "the releases or the features of client and server do not fit",
              "refused connection from this client with an incompatible version",
              "refused the connection from different version",
              "does not support feature(s) needed",
              "negotiation of the checksum alogrithm",
              "Using an old version of /sbin/mount.lustre"),
          fault(
              CONFIG_MISMATCH,
              "a mount had an option or a NID that cannot be read",
              "Unknown option '*won't mount",
              "Can't parse NID",
              "Missing mount data",
              "Can't find device name"),
          fault(
                  CONFIG_MISMATCH,
                  "a server refused this node",
                  "connection denied by",
                  "was banned by administrative request",
                  "banned by nodemap",
                  "the MGS refuses to allow this server to start")
              .doubting(
                  Doubt.of(
                      "a nodemap, a ban, a key and a target's index that is taken",
                      "read that server's log",
                      Suspect.CONFIGURATION)),
          fault(
                  CONFIG_MISMATCH,
                  "a target or a client appeared twice",
                  "is already running. Double-mount",
                  "MGS service was already started",
                  "seen on new nid * when existing nid",
                  "denying duplicate export",
                  "Rejecting client with the same UUID")
              .unproven(),
          echo(
              PEER_UNREACHABLE,
              "a mount got no configuration from the MGS at {nid}",
              "MGC{nid}: Confguration from log * failed",
              "MGC{nid}: Configuration from log * failed",
              "MGC{nid}: The configuration from log * failed",
              "MGC{nid}: failed processing log"),
          echo(
              PEER_UNREACHABLE,
              "a target could not reach the MGS",
              "cannot register this server with the MGS",
              "Failed to get MGS log"),
          echo(
              OTHER,
              "a mount failed",
              "Unable to mount",
              "Unable to start targets",
              "Unable to start osd",
              "Can't start obd"),
          echo(
              OTHER,
              "a client connected again while the server was still busy with it",
              "refused connection, still busy with",
              "already connecting from"),
          usual(
              "removing former export from",
              "is much newer",
              "is much older",
              "Imperative Recovery",
              "INACTIVE by administrator request",
              "Setting parameter",
              "Modifying parameter",
              "deleting orphan objects",
              "mounting server target with"));

  private TargetSymptoms() {}

  static List<Symptom> all() {
    return Stream.of(EVICTIONS, FAILOVERS, STORAGE, MOUNTING).flatMap(List::stream).toList();
  }
}
