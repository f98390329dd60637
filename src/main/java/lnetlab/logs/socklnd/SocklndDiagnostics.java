package lnetlab.logs.socklnd;

import static lnetlab.logs.incident.Cause.BAD_CHECKSUM;
import static lnetlab.logs.incident.Cause.CONFIG_MISMATCH;
import static lnetlab.logs.incident.Cause.LOCAL_LINK_DOWN;
import static lnetlab.logs.incident.Cause.PEER_UNREACHABLE;
import static lnetlab.logs.incident.Symptom.echo;
import static lnetlab.logs.incident.Symptom.fault;

import java.util.List;
import lnetlab.logs.DriverLog;
import lnetlab.logs.DriverLogWriter;
import lnetlab.logs.diagnosis.DriverDiagnostics;
import lnetlab.logs.incident.Symptom;

/** The messages of socklnd, from 2.12 to 2.17. Its failed connects are told by LNet's acceptor. */
public final class SocklndDiagnostics implements DriverDiagnostics, DriverLogWriter {
  private static final List<Symptom> SYMPTOMS =
      List.of(
          fault(
              CONFIG_MISMATCH,
              "the host at the address of {nid} has another NID",
              "Connected successfully to {nid} on host"),
          fault(
              CONFIG_MISMATCH,
              "{nid} does not speak socklnd's protocol",
              "Bad magic(1) * from {host}",
              "Unknown protocol version (* from {host}",
              "Mismatched types: me {n}, {nid}"),
          fault(LOCAL_LINK_DOWN, "an interface lost its link", "set link fatal state to 1")
              .alsoDebuggedBy("ksocknal_handle_"),
          fault(LOCAL_LINK_DOWN, "socklnd found its interface down", "Interface * is down")
              .advising("The interface must be up, with its address, before LNet starts."),
          fault(
              BAD_CHECKSUM,
              "a message from {nid} failed socklnd's checksum",
              "{nid}: Checksum error, wire"),
          fault(
              PEER_UNREACHABLE,
              "a TCP connection with {nid} made no progress",
              "Timeout sending data to {nid}",
              "Timeout receiving from {nid}",
              "A connection with {nid} (*) timed out",
              "stale ZC_REQs for peer_ni {nid}",
              "Timeout error while writing to {host}"),
          fault(
                  PEER_UNREACHABLE,
                  "{nid} reset a TCP connection",
                  "Host {host} reset our connection",
                  "A connection with {nid} (*) was reset",
                  "Error -104 on read from {nid}")
              .advising("It may have rebooted, or a firewall may have dropped the connection."),
          fault(
              PEER_UNREACHABLE,
              "a TCP connection with {nid} failed",
              "unexpected network error while writing to {host}",
              "unexpected network error {n} occurred with {nid}",
              "Error {n} on read from {nid}"),
          echo(
              PEER_UNREACHABLE,
              "a message from {nid} was cut off",
              "Completing partial receive from {nid}",
              "Incomplete receive of * from {nid}"),
          echo(
              PEER_UNREACHABLE,
              "the exchange of hellos with {nid} failed",
              "reading HELLO from {host}",
              "sending HELLO * to {host}",
              "reading or checking hello from *{host}"),
          echo(
              PEER_UNREACHABLE,
              "messages for {nid} were given up for want of a connection",
              "No usable routes to {nid}"),
          echo(
              PEER_UNREACHABLE,
              "messages were given up with their connection",
              "Deleting packet type",
              "Deleting noop packet"));

  @Override
  public List<Symptom> symptoms() {
    return SYMPTOMS;
  }

  @Override
  public String driver() {
    return "socklnd";
  }

  @Override
  public DriverLog log(DriverLog.Source source) {
    return new SocklndLog(source);
  }
}
