package lnetlab.logs.incident;

import static lnetlab.logs.incident.Cause.BAD_CHECKSUM;
import static lnetlab.logs.incident.Cause.OTHER;
import static lnetlab.logs.incident.Cause.PEER_UNREACHABLE;
import static lnetlab.logs.incident.Cause.RESPONSE_TIMEOUT;
import static lnetlab.logs.incident.Symptom.echo;
import static lnetlab.logs.incident.Symptom.fault;
import static lnetlab.logs.incident.Symptom.recovery;

import java.util.List;
import java.util.stream.Stream;

/** The messages of ptlrpc, the OSC and the targets that bear on the network, from 2.12 to 2.17. */
public final class LustreSymptoms {
  /** How the dump of a request ends its first half: the peer, and two portals. */
  private static final String PEER = "*{nid}:{n}/{n} lens";

  private static final List<Symptom> CHECKSUMS =
      List.of(
          fault(
              BAD_CHECKSUM,
              "data written to {nid} changed on its way, while the client's pages stayed intact",
              "BAD WRITE CHECKSUM: changed in transit before arrival at OST: from {nid}"),
          fault(
                  BAD_CHECKSUM,
                  "the client's pages changed while they were being written to {nid}",
                  "BAD WRITE CHECKSUM: changed *: from {nid}")
              .advising("Writes through mmap do that, and so does reusing a direct I/O buffer."),
          fault(
              BAD_CHECKSUM,
              "a write from {nid} arrived with other bytes than the client had summed",
              "BAD WRITE CHECKSUM: from {nid}"),
          fault(
              BAD_CHECKSUM,
              "the two ends of a write with {nid} disagree about its checksum",
              "BAD WRITE CHECKSUM: *from {nid}"),
          fault(
              BAD_CHECKSUM,
              "the two ends of a read with {nid} disagree about its checksum",
              "BAD READ CHECKSUM: *from {nid}"),
          fault(
              BAD_CHECKSUM,
              "a transfer failed its checksum",
              "BAD WRITE CHECKSUM",
              "BAD READ CHECKSUM"),
          echo(
              OTHER, "a transfer with {nid} was tried again", "redo for recoverable error" + PEER));

  private static final List<Symptom> REQUESTS =
      List.of(
          fault(
              RESPONSE_TIMEOUT,
              "an RPC was sent to {nid}, and its reply did not come in time",
              "Request sent has timed out for slow reply" + PEER),
          fault(
                  RESPONSE_TIMEOUT,
                  "an RPC to {nid} timed out before LNet had finished sending it",
                  "Request sent has timed out for sent delay" + PEER)
              .advising("Look for a lack of credits in 'lnetctl peer show -v'."),
          fault(
              PEER_UNREACHABLE,
              "LNet failed to send an RPC to {nid}",
              "Request sent has failed due to network error" + PEER),
          echo(RESPONSE_TIMEOUT, "an RPC timed out", "Request sent has timed out"),
          echo(PEER_UNREACHABLE, "LNet failed to send an RPC", "Request sent has failed due to"),
          recovery("the connection to {nid} was restored", "Connection restored to *(at {nid})"),
          recovery("the client at {nid} reconnected", "Client *(at {nid}) reconnecting"),
          echo(
              RESPONSE_TIMEOUT,
              "a request from {nid} was past its deadline when the server took it up",
              "Dropping timed-out request from {nid}",
              "Dropping timed-out read from {nid}",
              "Dropping timed-out write from {nid}"),
          echo(
              RESPONSE_TIMEOUT,
              "the server took longer over a request than it had promised",
              "Request took longer than estimated",
              "Already past deadline ("),
          echo(OTHER, "an operation on {nid} failed", "operation * to node {nid} failed"));

  private static final List<Symptom> BULKS =
      List.of(
          echo(
              RESPONSE_TIMEOUT,
              "a bulk transfer with {nid} timed out",
              "Bulk IO * error with *(at {nid}), client will retry: rc*-110"),
          echo(
              PEER_UNREACHABLE,
              "a bulk transfer with {nid} failed",
              "Bulk IO * error with *(at {nid})",
              "failed bulk transfer with {nid}",
              "LNetPut({nid},"),
          echo(RESPONSE_TIMEOUT, "a bulk transfer with {nid} timed out", "timeout on bulk" + PEER),
          echo(
              PEER_UNREACHABLE,
              "a bulk transfer with {nid} failed",
              "network error on bulk" + PEER),
          echo(
              RESPONSE_TIMEOUT,
              "a bulk transfer with {nid} was given up, since that client had reconnected or had been evicted",
              "Reconnect on bulk" + PEER,
              "Eviction on bulk" + PEER),
          echo(
              RESPONSE_TIMEOUT,
              "LNet ended a transfer with a timeout",
              "event type {n}, status -110,",
              "timeout on bulk"),
          echo(
              PEER_UNREACHABLE,
              "LNet ended a transfer with an error",
              "event type {n}, status -",
              "network error on bulk"));

  private LustreSymptoms() {}

  public static List<Symptom> all() {
    return Stream.of(CHECKSUMS, TargetSymptoms.all(), REQUESTS, BULKS)
        .flatMap(List::stream)
        .map(symptom -> symptom.with(Symptom.Trait.INDIRECT))
        .toList();
  }
}
