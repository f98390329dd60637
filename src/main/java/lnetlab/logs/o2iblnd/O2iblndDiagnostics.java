package lnetlab.logs.o2iblnd;

import static lnetlab.logs.incident.Cause.CONFIG_MISMATCH;
import static lnetlab.logs.incident.Cause.LOCAL_LINK_DOWN;
import static lnetlab.logs.incident.Cause.OTHER;
import static lnetlab.logs.incident.Cause.PEER_UNREACHABLE;
import static lnetlab.logs.incident.Symptom.echo;
import static lnetlab.logs.incident.Symptom.fault;
import static lnetlab.logs.incident.Symptom.recovery;
import static lnetlab.logs.incident.Symptom.routine;
import static lnetlab.logs.incident.Symptom.usual;

import java.util.List;
import lnetlab.logs.DriverLog;
import lnetlab.logs.DriverLogWriter;
import lnetlab.logs.diagnosis.DriverDiagnostics;
import lnetlab.logs.incident.Symptom;

/** The messages of o2iblnd, from 2.12 to 2.17. */
public final class O2iblndDiagnostics implements DriverDiagnostics, DriverLogWriter {
  private static final List<Symptom> SYMPTOMS =
      List.of(
          routine(
                  CONFIG_MISMATCH,
                  "the queue depth with {nid} was renegotiated to the smaller of the two",
                  "Can't accept conn from {nid}, queue depth too large",
                  "{nid}: reconnect (queue depth)")
              .advising("ko2iblnd's peer_credits differs between the nodes."),
          routine(
              CONFIG_MISMATCH,
              "the number of fragments with {nid} was renegotiated",
              "{nid}: reconnect (rdma fragments)"),
          routine(
              PEER_UNREACHABLE,
              "the first connect with {nid} after a reboot was made again",
              "Conn stale {nid}",
              "Stale rx from {nid}",
              "{nid}: reconnect (stale)",
              "{nid} rejected: tried too early",
              "Closing conn *to {nid}: error -116",
              "Closing stale conn -> {nid}"),
          // The next line says why: these two are a stale connection, and a reason of o2iblnd's
          // own.
          usual(": REJECTED 10 ", ": REJECTED 28 "),
          fault(
                  CONFIG_MISMATCH,
                  "a connection with {nid} was refused for its queue depth",
                  "{nid} has incompatible queue depth")
              .advising("ko2iblnd's peer_credits differs between the nodes."),
          fault(
                  CONFIG_MISMATCH,
                  "a connection with {nid} was refused for its number of fragments or message size",
                  "Can't accept conn from {nid} (version *): max_frags",
                  "Can't accept {nid}: message size",
                  "{nid} has incompatible max_frags",
                  "{nid} max message size",
                  "RDMA has too many fragments for peer_ni {nid}")
              .advising("Look at ko2iblnd's map_on_demand, and at the nodes' page sizes."),
          fault(
                  CONFIG_MISMATCH,
                  "a connection asked for {nid}, which the node that took it does not have",
                  "bad dst nid {nid}")
              .advising(
                  "The other node has a wrong address or net number for this one, or ARP answers"
                      + " on the wrong interface."),
          fault(
                  CONFIG_MISMATCH,
                  "{nid} rejected a connection",
                  "{nid} rejected: consumer defined fatal error",
                  "{nid} rejected: o2iblnd fatal error",
                  "{nid} rejected: o2iblnd version",
                  "{nid} replied version",
                  "Bad connection reply from {nid}")
              .advising("Its own log says why, in a line with 'accept conn'.")
              .unproven(),
          fault(
              LOCAL_LINK_DOWN,
              "the port or the HCA of {nid} failed",
              "Fatal device error for NI {own}"),
          recovery("the port of {nid} came back", "Port reactivated for NI {own}"),
          fault(LOCAL_LINK_DOWN, "an HCA was removed", "Received notification of device removal"),
          fault(
                  LOCAL_LINK_DOWN,
                  "o2iblnd could not use its IPoIB interface",
                  "Can't query IPoIB interface",
                  "ko2iblnd: No matching interfaces",
                  "Can't initialize device",
                  "Failed to bind * to device(")
              .unproven()
              .advising("The interface must be up, with its address, before LNet starts."),
          fault(
              PEER_UNREACHABLE,
              "a transfer with {nid} stalled, and o2iblnd closed the connection",
              "Timed out RDMA with {nid}"),
          fault(
              PEER_UNREACHABLE,
              "o2iblnd got no connection to {nid} in time",
              "Timed out tx for {nid}",
              "Timed out for RDMA connect request with {nid}"),
          fault(
              PEER_UNREACHABLE,
              "the address of {nid}, or the path to it, could not be resolved",
              "{nid}: ADDR ERROR",
              "{nid}: ROUTE ERROR",
              "Can't resolve addr for {nid}",
              "Can't resolve address for {nid}",
              "Can't resolve route for {nid}"),
          fault(
                  PEER_UNREACHABLE,
                  "nothing listens for o2iblnd at {nid}",
                  "{nid} rejected: no listener")
              .answered()
              .advising("The host answers, so LNet is not up there."),
          fault(
              PEER_UNREACHABLE,
              "a connection to {nid} could not be made",
              "{nid}: UNREACHABLE",
              "{nid}: CONNECT ERROR",
              "{nid}: REJECTED",
              "{nid} rejected: o2iblnd no resources",
              "{nid} rejected: o2iblnd reason",
              "{nid} rejected: reason",
              "Can't connect to {nid}"),
          echo(
              PEER_UNREACHABLE,
              "the HCA failed a transfer with {nid}",
              "Tx -> {nid} cookie",
              "Rx from {nid} failed",
              "posting transmit to {nid}"),
          echo(
              PEER_UNREACHABLE,
              "messages for {nid} were given up with their connection",
              "Deleting messages for {nid}",
              "Closing conn *to {nid}: error",
              "Abort reconnection of {nid}",
              "{nid} DISCONNECTED"),
          echo(
              PEER_UNREACHABLE,
              "a queue of o2iblnd stalled",
              "Timed out tx:",
              "RDMA (tx: *) failed"),
          echo(OTHER, "{nid} had no buffer for a large PUT", "PUT_NACK from {nid}"),
          usual("Conn race", ": reconnect (", "don't reconnect (", "Detecting race between"));

  @Override
  public List<Symptom> symptoms() {
    return SYMPTOMS;
  }

  @Override
  public String driver() {
    return "o2iblnd";
  }

  @Override
  public DriverLog log(DriverLog.Source source) {
    return new O2iblndLog(source);
  }
}
