package lnetlab.logs.incident;

/** What lies behind an incident, from root to symptom. */
public enum Cause {
  CONFIG_MISMATCH(
      "Compare 'lnetctl export' and the module parameters of the two nodes, and the NIDs in the"
          + " mount command."),
  LOCAL_LINK_DOWN(
      "On the node that logged it, check the interface, its cable and its switch port with 'ip"
          + " link' or 'ibstat', and collect 'lnetctl net show -v' and the NIC driver's lines in"
          + " dmesg."),
  ROUTER_DOWN(
      "Check that the router is up, that 'lnetctl routing show' has it enabled, and that 'lnetctl"
          + " net show' has its interfaces up on both nets. Collect its log, and 'lnetctl route"
          + " show -v' from a node that uses it."),
  PEER_UNREACHABLE(
      "Check that {nid} is powered on and has LNet up, and try 'lnetctl ping {nid}' from here and"
          + " from a third node. Collect its log and the error counters of the ports in between."),
  BAD_CHECKSUM(
      "Collect the logs of both ends. If the client says 'changed on the client', look for"
          + " programs that alter pages under I/O. If not, suspect the NICs, routers and memory on"
          + " the path. 'lctl set_param osc.*.checksum_dump=1' keeps the bad pages."),
  RESPONSE_TIMEOUT(
      "A timeout alone does not tell a slow node from a lossy path. Collect the log and the load of"
          + " {nid}, and 'lnetctl stats show' from both ends and from any router between them."),
  OTHER("Read the lines: they are errors that do not point at a fault in the network.");

  private final String advice;

  Cause(String advice) {
    this.advice = advice;
  }

  /** Whether it says only that another node did not answer. */
  boolean isSilence() {
    return this == ROUTER_DOWN || this == PEER_UNREACHABLE || this == RESPONSE_TIMEOUT;
  }

  /** What to check or collect next. {@code {nid}} stands for the NID at fault. */
  String advice() {
    return advice;
  }
}
