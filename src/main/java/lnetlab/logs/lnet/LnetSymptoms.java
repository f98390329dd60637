package lnetlab.logs.lnet;

import static lnetlab.logs.incident.Cause.CONFIG_MISMATCH;
import static lnetlab.logs.incident.Cause.LOCAL_LINK_DOWN;
import static lnetlab.logs.incident.Cause.MESSAGE_TOO_BIG;
import static lnetlab.logs.incident.Cause.MODULE_MISMATCH;
import static lnetlab.logs.incident.Cause.OTHER;
import static lnetlab.logs.incident.Cause.PEER_UNREACHABLE;
import static lnetlab.logs.incident.Cause.RESPONSE_TIMEOUT;
import static lnetlab.logs.incident.Cause.ROUTER_DOWN;
import static lnetlab.logs.incident.Symptom.echo;
import static lnetlab.logs.incident.Symptom.fault;
import static lnetlab.logs.incident.Symptom.recovery;
import static lnetlab.logs.incident.Symptom.usual;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.logs.incident.Doubt;
import lnetlab.logs.incident.Suspect;
import lnetlab.logs.incident.Symptom;

/** The messages of LNet's core and of its TCP acceptor, from 2.12 to 2.17. */
public final class LnetSymptoms {
  /** A send that times out costs both its ends health, whichever of them is at fault. */
  private static final Doubt EITHER_END =
      Doubt.of(
          "a dead or absent peer, a cut path, and this node's own link failing",
          "run 'lctl set_param printk=+neterror', after which the driver's lines name the peer and the error",
          Suspect.OTHER_NODE,
          Suspect.NETWORK,
          Suspect.THIS_NODE);

  private static final Doubt NO_INTERFACE =
      Doubt.of(
          "an interface that was down or had no address yet, and a wrong name in the configuration",
          "compare 'ip address' with the interfaces that LNet is given",
          Suspect.THIS_NODE,
          Suspect.CONFIGURATION);

  private static final List<Symptom> CONFIGURATION =
      List.of(
          fault(
              MESSAGE_TOO_BIG,
              "this node dropped a message that was larger than the buffer for it",
              "Matching packet from * too big:"),
          fault(
                  CONFIG_MISMATCH,
                  "a connection asked for {nid}, which the node that took it does not have",
                  "Refusing connection from * for {nid}: No matching NI",
                  "Refusing connection from * for {nid}: NI does")
              .advising("The other node has a wrong address or net number for this one."),
          fault(
                  CONFIG_MISMATCH,
                  "{nid} reset a connection while it was being made",
                  "Connection to {nid} at host * was reset: is it running")
              .advising("An acceptor does that when asked for a NID that its node lacks.")
              .unproven(),
          fault(
              CONFIG_MISMATCH,
              "{nid} does not speak the acceptor's protocol",
              "Protocol error connecting to {nid}"),
          fault(
                  CONFIG_MISMATCH,
                  "a connection from {nid} was refused for its port",
                  "Refusing connection from {host}*insecure port")
              .advising("With accept=secure the port must be below 1024, which NAT can undo."),
          fault(
                  CONFIG_MISMATCH,
                  "a message came for {nid}, which is not the NID of the interface that took it",
                  "Bad dest nid {nid}",
                  "Bad optimized GET for {nid}")
              .unproven(),
          fault(
                  CONFIG_MISMATCH,
                  "a message for {nid} came to a node that does not forward",
                  "Dropping message for {nid} (routing not enabled)")
              .advising("Run 'lnetctl set routing 1' there, or mend the sender's routes."),
          fault(
                  CONFIG_MISMATCH,
                  "a message from {nid} came through a gateway that has no route back",
                  "src {nid}: Dropping asymmetrical route")
              .advising("With lnet_drop_asym_route, both sides must list the same routers."),
          fault(
                  CONFIG_MISMATCH,
                  "no route is configured to {nid}",
                  "Unable to send message from * to {nid} - Route table",
                  "Unable to route message to {nid} - Route table")
              .doubting(
                  Doubt.of(
                      "a missing route, and from routes that are all down or lead from another interface",
                      "run 'lnetctl route show -v' on this node",
                      Suspect.CONFIGURATION,
                      Suspect.NETWORK)),
          fault(
              CONFIG_MISMATCH,
              "the node has no interface on the net of {nid}",
              "can't send to {nid}. no NI on",
              "Cannot add route with gateway {nid}",
              "no local network found for gateway {nid}",
              "gateway peer {nid} has no NI on net"),
          fault(
              CONFIG_MISMATCH,
              "a message was to be sent from {nid}, which the node does not have",
              "src {nid} is not a local nid"),
          fault(
                  CONFIG_MISMATCH,
                  "a message from {nid} was refused, since its buffer names another peer",
                  "message from {nid} matched {n} with NID mismatch * rejected")
              .unproven(),
          fault(
              CONFIG_MISMATCH,
              "{nid} and the local peer table disagree about multi-rail",
              "says {nid} is Multi-Rail,",
              "Push from non-Multi-Rail peer {nid}",
              "Multi-Rail state vanished from {nid}"),
          echo(
              OTHER,
              "discovery could not bring the peer table in line with {nid}",
              "Error adding NID {nid} to peer",
              "Error deleting NID {nid} from peer",
              "NID {nid} is already locked with peer",
              "Primary NID error {nid} versus"));

  private static final List<Symptom> INTERFACES =
      List.of(
          usual("Added LNI {own}"),
          usual("TRACE: {own}(*) <- * for me").alsoDebuggedBy("lnet_parse"),
          fault(LOCAL_LINK_DOWN, "{nid} lost its link", "{own}: set link fatal state to 1")
              .alsoDebuggedBy("lnet_set_link_fatal_state"),
          recovery("the link of {nid} came back", "{own}: set link fatal state to 0")
              .alsoDebuggedBy("lnet_set_link_fatal_state"),
          echo(
                  LOCAL_LINK_DOWN,
                  "LNet could not start an interface",
                  "Error {n} starting up LNI",
                  "network initialisation failed")
              .doubting(NO_INTERFACE),
          fault(
                  LOCAL_LINK_DOWN,
                  "LNet did not find the interface that it is configured with",
                  "Can't find any usable interfaces",
                  "failed to find interface",
                  "failed to find UP interface",
                  "failed to find IP address",
                  "ip2nets does not match any local IP interfaces",
                  "No local IP interfaces for ip2nets")
              .doubting(NO_INTERFACE)
              .advising("The interface must be up, with its address, before LNet starts."),
          echo(MODULE_MISMATCH, "LNet could not load a driver", "Can't load LND"),
          fault(
                  CONFIG_MISMATCH,
                  "LNet could not read its module parameters",
                  "Error parsing '",
                  "Error parsing routes",
                  "parsing ip2nets",
                  "Please specify EITHER 'networks' or 'ip2nets'")
              .advising("Mend the 'options lnet' line in /etc/modprobe.d."),
          fault(CONFIG_MISMATCH, "LNet could not listen on its port", "Can't start acceptor on")
              .advising("'ss -ltnp' shows what holds the port."),
          fault(
                  LOCAL_LINK_DOWN,
                  "a recovery ping of the node's own {nid} failed",
                  "local NI ({own}) recovery failed")
              .doubting(
                  Doubt.of(
                      "this node's own link failing, and from an interface that is only congested",
                      "run 'ibstat' or 'ip link' on this node",
                      Suspect.THIS_NODE,
                      Suspect.NETWORK))
              .alsoDebuggedBy("lnet_handle_recovery_reply"),
          echo(
                  PEER_UNREACHABLE,
                  "sends from the node's own {nid} failed, and it lost health",
                  "local NIs in recovery (showing {n}): {own}",
                  "local NIs in recovery")
              .doubting(EITHER_END));

  private static final List<Symptom> ROUTES =
      List.of(
          fault(
                  ROUTER_DOWN,
                  "{nid} is used as a gateway, but has routing switched off",
                  "eer {nid} is being used as a gateway but routing")
              .answered()
              .advising("Run 'lnetctl set routing 1' on it."),
          fault(
              ROUTER_DOWN,
              "the route to {net} through {nid} went down",
              "route to {net} through {nid} has gone from up to down"),
          recovery(
              "the route through {nid} came up again",
              "route to {net} through {nid} has gone from down to up"),
          fault(
              ROUTER_DOWN,
              "the gateway {nid} did not answer discovery",
              "Failed to discover router {nid}",
              "No peer NI for gateway {nid}",
              "gateway {nid} has no networks"),
          echo(
                  ROUTER_DOWN,
                  "a send found no live route to {net}",
                  "no route to {far}",
                  "no path to {far} from net",
                  "Can't send response to {far}. No route available")
              .advising(
                  "'lnetctl route show -v' tells which gateways are down, or that none is set."));

  private static final List<Symptom> PEERS =
      List.of(
          fault(
              PEER_UNREACHABLE,
              "a connection to {nid} found no host there",
              "Connection to {nid} at host * was unreachable"),
          fault(
                  PEER_UNREACHABLE,
                  "{nid} refused a connection",
                  "Connection to {nid} at host * was refused")
              .answered()
              .advising(
                  "The host answers, so LNet is not up there or a firewall rejects port 988."),
          fault(
              PEER_UNREACHABLE,
              "a connection to {nid} could not be made",
              "Connection to {nid} at host * took too long",
              "Unexpected error {n} connecting to {nid}"),
          fault(
                  PEER_UNREACHABLE,
                  "a router dropped a message, since it holds {nid} for dead",
                  "Dropping message for {nid}: peer not alive")
              .unproven(),
          fault(
                  PEER_UNREACHABLE,
                  "the node has neither a net nor a route that leads to {nid}",
                  "peer {nid} has no available nets",
                  "peer {nid} is unreachable")
              .doubting(
                  Doubt.of(
                      "a wrong net in a NID, a missing route, and an interface that is down",
                      "run 'lnetctl route show' and 'lnetctl net show' on this node",
                      Suspect.CONFIGURATION,
                      Suspect.THIS_NODE))
              .advising("Check the NID's net, and 'lnetctl route show'."),
          echo(PEER_UNREACHABLE, "a connect to {nid} failed", "Error {n} connecting *-> {host}"),
          echo(
              PEER_UNREACHABLE,
              "a send to {nid} failed",
              "Error sending PUT to {nid}",
              "Error sending GET to {nid}",
              "Error sending REPLY to {nid}",
              "Error sending ACK to {nid}",
              "Unable to send REPLY for GET from {nid}",
              "->{nid} exceeded retry count"),
          echo(
                  RESPONSE_TIMEOUT,
                  "a recovery ping of {nid} timed out",
                  "peer NI ({nid}) recovery failed with -110")
              .alsoDebuggedBy("lnet_handle_recovery_reply"),
          echo(
                  PEER_UNREACHABLE,
                  "a recovery ping of {nid} failed",
                  "peer NI ({nid}) recovery failed")
              .alsoDebuggedBy("lnet_handle_recovery_reply"),
          echo(
              PEER_UNREACHABLE,
              "{nid} lost health",
              "peer NIs in recovery (showing {n}): {nids}",
              "peer NIs in recovery",
              "lpni {nid} added to recovery queue"),
          echo(
                  PEER_UNREACHABLE,
                  "sends from the node's own {nid} failed, and it lost health",
                  "ni {own} added to recovery queue")
              .doubting(EITHER_END));

  private static final List<Symptom> TIMEOUTS =
      List.of(
          fault(
                  RESPONSE_TIMEOUT,
                  "a request that was sent to or through {nid} got no response in time",
                  "Response timeout: md = *: nid = {nid}",
                  "Response timed out: md = *: nid = {nid}")
              .alsoDebuggedBy("lnet_finalize_expired_responses"),
          echo(
              RESPONSE_TIMEOUT,
              "a message for {nid} queued until its deadline",
              "Dropping message for {nid}: exceeded message deadline",
              "Aborting message for {nid}"),
          echo(
              RESPONSE_TIMEOUT,
              "a response from {nid} came after its request was given up",
              "Dropping REPLY from {nid} for",
              "ping {nid}: late network completion"),
          echo(
              RESPONSE_TIMEOUT, "messages finished after their deadline", "over their deadline by"),
          echo(
              OTHER,
              "a message from {nid} found no buffer, as a late one does",
              "Dropping PUT from {nid}",
              "Dropping GET from {nid}",
              "Dropping delayed PUT from {nid}"));

  private LnetSymptoms() {}

  public static List<Symptom> all() {
    return Stream.of(CONFIGURATION, INTERFACES, ROUTES, PEERS, TIMEOUTS)
        .flatMap(List::stream)
        .toList();
  }
}
