package lnetlab.logs.kfilnd;

import static lnetlab.logs.incident.Cause.CONFIG_MISMATCH;
import static lnetlab.logs.incident.Cause.LOCAL_LINK_DOWN;
import static lnetlab.logs.incident.Cause.PEER_UNREACHABLE;
import static lnetlab.logs.incident.Cause.RESPONSE_TIMEOUT;
import static lnetlab.logs.incident.Symptom.echo;
import static lnetlab.logs.incident.Symptom.fault;
import static lnetlab.logs.incident.Symptom.usual;

import java.util.List;
import java.util.Optional;
import lnetlab.logs.DriverLog;
import lnetlab.logs.DriverLogWriter;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.DriverDiagnostics;
import lnetlab.logs.incident.Symptom;

/** The messages of kfilnd, and the analysis that rebuilds its transactions. */
public final class KfilndDiagnostics implements DriverDiagnostics, DriverLogWriter {
  /** How a line about a transaction names both ends, whichever began it. */
  private static final List<String> ENDS = List.of("{own}:{n} -> {nid}(*", "{own}:{n} <- {nid}(*");

  private static final String STATUS = "kfilnd_tn_status_update";

  private static final List<Symptom> SYMPTOMS =
      List.of(
          fault(
                  LOCAL_LINK_DOWN,
                  "kfilnd could not open its device",
                  "Failed to get KFI LND domain",
                  "Failed to allocate KFILND device",
                  "Failed to create KFI domain",
                  "Failed to allocate KFI fabric")
              .advising("The NIC's retry handler and its fabric must be up before LNet starts."),
          fault(
              CONFIG_MISMATCH,
              "a message came for {nid}, which is another interface's NID",
              "Bad destination nid: {nid}"),
          fault(
              RESPONSE_TIMEOUT,
              "a bulk transfer with {nid} timed out",
              about("Bulk operation timeout")),
          // A GET that matches no buffer is the business of LNet's user.
          usual(about(" 0 -> -61 status change")).alsoDebuggedBy(STATUS),
          fault(
                  RESPONSE_TIMEOUT,
                  "a transaction with {nid} timed out",
                  about(" 0 -> -110 status change"))
              .alsoDebuggedBy(STATUS),
          echo(
                  RESPONSE_TIMEOUT,
                  "a response of {nid} came when its receive was gone",
                  "{own}:{n} <- * 0 -> -121 status change")
              .alsoDebuggedBy(STATUS),
          fault(
                  PEER_UNREACHABLE,
                  "the fabric could not deliver to {nid}",
                  about(" 0 -> -113 status change", " 0 -> -107 status change"))
              .alsoDebuggedBy(STATUS),
          echo(
                  PEER_UNREACHABLE,
                  "a transaction with {nid} failed",
                  about(" 0 -> -{n} status change"))
              .alsoDebuggedBy(STATUS),
          echo(
              RESPONSE_TIMEOUT,
              "a response of {nid} came when its receive was gone",
              "{own}:{n} tagged error -121"),
          echo(
              RESPONSE_TIMEOUT,
              "the fabric timed a send out",
              "msg send error -110",
              "tagged error -110"),
          echo(
              PEER_UNREACHABLE,
              "a transfer with {nid} could not be posted",
              about("Failed to post", "Failed to send hello")),
          echo(
              PEER_UNREACHABLE,
              "{nid} spoke before it had said hello, as after a restart",
              "Dropping message from {nid} due to stale peer"),
          echo(
              PEER_UNREACHABLE,
              "the fabric failed a send",
              "msg send error {n}",
              "tagged error {n}"),
          // The LBUG that follows is a finding.
          usual(about("Invalid * event")));

  private static String[] about(String... endings) {
    return ENDS.stream()
        .flatMap(ends -> List.of(endings).stream().map(ending -> ends + ending))
        .toArray(String[]::new);
  }

  @Override
  public List<Symptom> symptoms() {
    return SYMPTOMS;
  }

  @Override
  public Optional<DriverAnalysis> analysis(DriverAnalysis.Options options) {
    return Optional.of(new KfilndAnalysis(options));
  }

  @Override
  public String driver() {
    return "kfilnd";
  }

  @Override
  public DriverLog log(DriverLog.Source source) {
    return new KfilndLog(source);
  }
}
