package lnetlab.logs.efalnd;

import static lnetlab.logs.incident.Cause.CONFIG_MISMATCH;
import static lnetlab.logs.incident.Cause.LOCAL_LINK_DOWN;
import static lnetlab.logs.incident.Cause.MODULE_MISMATCH;
import static lnetlab.logs.incident.Cause.PEER_UNREACHABLE;
import static lnetlab.logs.incident.Symptom.echo;
import static lnetlab.logs.incident.Symptom.fault;
import static lnetlab.logs.incident.Symptom.routine;

import java.util.List;
import lnetlab.logs.diagnosis.DriverDiagnostics;
import lnetlab.logs.incident.Doubt;
import lnetlab.logs.incident.Suspect;
import lnetlab.logs.incident.Symptom;

/** The messages of efalnd, which came with 2.17. */
public final class EfalndDiagnostics implements DriverDiagnostics {
  private static final Doubt STUCK =
      Doubt.of(
          "more RPCs in flight than this node's efa interface can carry, a dead peer, and a security group that blocks efa",
          "run 'lnetctl ping {nid}' while the node is idle; if that works, lower max_rpcs_in_flight",
          Suspect.THIS_NODE,
          Suspect.OTHER_NODE,
          Suspect.NETWORK);

  private static final List<Symptom> SYMPTOMS =
      List.of(
          fault(
                  PEER_UNREACHABLE,
                  "efalnd gave up a send to {nid} that was stuck on efa",
                  "canceling TX type[*] to peer NI[{nid}]",
                  "aborting TX type[*] to peer NI[{nid}]")
              .doubting(STUCK),
          fault(
                  PEER_UNREACHABLE,
                  "the efa device failed a send to {nid}",
                  "completion with err*NI[{nid}]")
              .doubting(STUCK),
          fault(
              PEER_UNREACHABLE,
              "efalnd got no connection to {nid}",
              "failed to post conn msg to peer NI[{nid}]",
              "failed to create AH to peer NI[{nid}]"),
          fault(
                  CONFIG_MISMATCH,
                  "a peer refused efalnd's connection, or speaks another version",
                  "conn request failed on remote",
                  "unsupported V1 protocol")
              .unproven(),
          fault(
              MODULE_MISMATCH,
              "the installed EFA driver lacks what efalnd needs",
              "EFA driver does not support Kverbs",
              "Failed to take reference on EFA driver"),
          fault(
                  LOCAL_LINK_DOWN,
                  "efalnd could not set its device up",
                  "Device[*failed to create QP",
                  "Device[*can't create CQ",
                  "failed to query EFA device GID")
              .unproven(),
          echo(
              PEER_UNREACHABLE,
              "sends to {nid} were given up with their connection",
              "destroying conn to peer NI[{nid}]"),
          echo(
                  PEER_UNREACHABLE,
                  "the efa device could not take more work",
                  "QP[{n}] failed to post")
              .doubting(STUCK),
          routine(PEER_UNREACHABLE, "a peer on efa has restarted", "epoch mismatch"));

  @Override
  public List<Symptom> symptoms() {
    return SYMPTOMS;
  }
}
