package lnetlab.logs.incident;

import static lnetlab.logs.incident.Suspect.CONFIGURATION;
import static lnetlab.logs.incident.Suspect.NETWORK;
import static lnetlab.logs.incident.Suspect.OTHER_NODE;
import static lnetlab.logs.incident.Suspect.STORAGE;
import static lnetlab.logs.incident.Suspect.THIS_NODE;

import java.util.List;

/**
 * What lies behind an incident, from root to symptom. In its texts, {@code {nid}} stands for the
 * NID.
 */
public enum Cause {
  MODULE_MISMATCH(
      "Rebuild Lustre's modules against the running kernel and its RDMA stack, such as OFED, or install those that were built for them.",
      Doubt.of(
          "a module that is not installed, one that was built for another kernel or OFED, and one that is not signed",
          "run 'modprobe -v' on the module, and read the end of dmesg",
          THIS_NODE,
          CONFIGURATION),
      THIS_NODE),
  CONFIG_MISMATCH(
      "Compare 'lnetctl export' and the module parameters of the two nodes, and the NIDs in the mount command.",
      Doubt.of(
          "settings that differ, and from a node that is starting or stopping",
          "compare 'lnetctl export' of both nodes",
          CONFIGURATION,
          OTHER_NODE),
      CONFIGURATION),
  MESSAGE_TOO_BIG(
      "This node dropped the message itself, so the network is not at fault. If that was file data, compare 'getconf PAGESIZE' on both ends: with another page size, such as 64 KiB against 4 KiB, they can cut one transfer differently (LU-17525, LU-19180). A short message is a reply that outgrew its buffer.",
      Doubt.of(
          "two page sizes, and from a reply that outgrew its buffer",
          "compare 'getconf PAGESIZE' on both ends",
          CONFIGURATION),
      CONFIGURATION),
  LOCAL_LINK_DOWN(
      "On the node that logged it, check the interface, its cable and its switch port with 'ip link' or 'ibstat'.",
      Doubt.of(
          "this node's LNet interface failing, and from trouble elsewhere while another of its interfaces was down",
          "see whether 'lnetctl net show -v' names that interface",
          THIS_NODE,
          NETWORK,
          OTHER_NODE),
      THIS_NODE),
  STORAGE_STALL(
      "The server waits for its own disks, and no network fault is needed to explain that. Check 'zpool status' or the RAID controller, 'multipath -ll' and 'iostat -x'.",
      Doubt.of(
          "slow or failing storage, an overloaded server, and threads that wait for another node's lock",
          "read the stacks of the hung threads, or 'iostat -x' while it lasts",
          STORAGE,
          THIS_NODE,
          OTHER_NODE),
      STORAGE),
  OUT_OF_MEMORY(
      "Find what took the memory, with 'slabtop' and the table of tasks that the kernel printed.",
      Doubt.of(
          "a node too short of memory to send and receive, and from another fault at the same time",
          "see in its peers' logs whether they lost only this node",
          THIS_NODE,
          NETWORK),
      THIS_NODE),
  ROUTER_DOWN(
      "Check that the router is up, that 'lnetctl routing show' has it enabled, and that 'lnetctl net show' has its interfaces up on both nets.",
      Doubt.of(
          "a dead router, a router that has lost its far net, and this node's own way to it failing",
          "run 'lnetctl ping {nid}' from a third node, which shows the status of each of its interfaces",
          NETWORK,
          THIS_NODE),
      NETWORK),
  PEER_UNREACHABLE(
      "Check that {nid} is powered on, and has its link and LNet up.",
      Doubt.of(
          "a dead peer, a cut path, and this node's own link failing",
          "run 'lnetctl ping {nid}' from a third node",
          OTHER_NODE,
          NETWORK,
          THIS_NODE),
      OTHER_NODE),
  BAD_CHECKSUM(
      "Collect the logs of both ends. If the client says 'changed on the client', look for programs that alter pages under I/O. If not, suspect the NICs, routers and memory on the path. 'lctl set_param osc.*.checksum_dump=1' keeps the bad pages.",
      Doubt.of(
          "either end's memory, and from the path",
          "read the log of the other end",
          NETWORK,
          THIS_NODE,
          OTHER_NODE),
      NETWORK,
      THIS_NODE,
      OTHER_NODE),
  FAILOVER(
      "If that was not planned, read the log of the cluster manager, and that of the server which had the target.",
      Doubt.of(
          "a target that was stopped, restarted or moved, and from clients that try a server's partner when they cannot reach it",
          "run 'lctl dl' on both servers of the pair",
          OTHER_NODE,
          NETWORK),
      OTHER_NODE),
  RESPONSE_TIMEOUT(
      "",
      Doubt.of(
          "a dead or overloaded peer, its stalled storage, a path or a router that loses messages, and this node's own link failing",
          "read the log of {nid} for that time",
          NETWORK,
          OTHER_NODE,
          STORAGE,
          THIS_NODE),
      OTHER_NODE),
  EVICTION(
      "What the client had not written back is lost, and its jobs saw errors. To learn why it was silent, read the client's log from before that time.",
      Doubt.of(
          "every kind of eviction: for silence, for a lock that was not given back, after a recovery, and by an administrator",
          "read the server's own log, which alone gives the reason; if several servers evicted at once, suspect the network or a frozen client first",
          NETWORK,
          THIS_NODE,
          OTHER_NODE),
      NETWORK,
      OTHER_NODE),
  OTHER(
      "Read the lines, and search Lustre's tracker for them.",
      Doubt.of("causes that lnetlab cannot tell apart", "read what that node logged just before"));

  private final String advice;

  @SuppressWarnings("ImmutableEnumChecker") // Its list is.
  private final Doubt doubt;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<Suspect> suspects;

  Cause(String advice, Doubt doubt, Suspect... suspects) {
    this.advice = advice;
    this.doubt = doubt;
    this.suspects = List.of(suspects);
  }

  /** Whether it says only that another node did not answer. */
  public boolean isSilence() {
    return this == ROUTER_DOWN || this == PEER_UNREACHABLE || this == RESPONSE_TIMEOUT;
  }

  /** Whether it befalls the node that logs it, and so can explain all that node's other trouble. */
  public boolean isLocal() {
    return compareTo(OUT_OF_MEMORY) <= 0 && this != CONFIG_MISMATCH;
  }

  /** What to do once it is shown. */
  String advice() {
    return advice;
  }

  /** What to say while it is only possible. */
  Doubt doubt() {
    return doubt;
  }

  /** Where the fault lies once it is shown. */
  List<Suspect> suspects() {
    return suspects;
  }
}
