package lnetlab.logs.incident;

import static lnetlab.logs.incident.Cause.CONFIG_MISMATCH;
import static lnetlab.logs.incident.Cause.FAILOVER;
import static lnetlab.logs.incident.Cause.LOCAL_LINK_DOWN;
import static lnetlab.logs.incident.Cause.MODULE_MISMATCH;
import static lnetlab.logs.incident.Cause.OTHER;
import static lnetlab.logs.incident.Cause.OUT_OF_MEMORY;
import static lnetlab.logs.incident.Cause.PEER_UNREACHABLE;
import static lnetlab.logs.incident.Cause.RESPONSE_TIMEOUT;
import static lnetlab.logs.incident.Cause.STORAGE_STALL;
import static lnetlab.logs.incident.Symptom.context;
import static lnetlab.logs.incident.Symptom.echo;
import static lnetlab.logs.incident.Symptom.fault;
import static lnetlab.logs.incident.Symptom.recovery;
import static lnetlab.logs.incident.Symptom.routine;
import static lnetlab.logs.incident.Symptom.usual;

import java.util.List;
import java.util.stream.Stream;

/**
 * The lines around Lustre's: those of the kernel, of NIC drivers, of cluster managers and of {@code
 * mount}.
 */
public final class HostSymptoms {
  private static final List<String> MODULES =
      List.of(
          "libcfs",
          "lnet",
          "ko2iblnd",
          "ksocklnd",
          "kkfilnd",
          "kefalnd",
          "kgnilnd",
          "obdclass",
          "ptlrpc",
          "lustre",
          "ldiskfs",
          "osd_zfs");

  private static final String MOUNT = "mount.lustre*: mount ";

  static final Symptom LINK_BACK =
      recovery(
          "the link came back",
          "Link up",
          "Link is Up",
          "Link is up",
          "link up,",
          "link becomes ready",
          "link status definitely up",
          ": set active",
          "Port: {n} Link ACTIVE",
          "link state changed to ACTIVE");

  private static final List<Symptom> LINKS =
      List.of(
          usual("SATA link", "pcieport", "pciehp", "veth", "docker0", "virbr", "usb"),
          context(
              LOCAL_LINK_DOWN,
              "the NIC's driver saw its link go down",
              "Link down",
              "Link Down",
              "Link is Down",
              "Link is down",
              ": link down",
              "infiniband *: set down",
              "Port: {n} Link DOWN",
              "link state changed to DOWN",
              "now running without any active interface",
              "CXI_EVENT_LINK_DOWN",
              "Cable unplugged",
              "carrier: link disconnected"),
          context(
              LOCAL_LINK_DOWN,
              "the NIC or its firmware failed",
              "transmit queue {n} timed out",
              "device's health compromised",
              "Internal error detected",
              "mlx5_health_try_recover",
              "Detected Tx Unit Hang"),
          context(
                  LOCAL_LINK_DOWN,
                  "the cluster manager found an interface down",
                  "ethmonitor*Monitoring of * failed",
                  "ethmonitor*link_status: DOWN",
                  "healthLNET*failed",
                  "marking ringid * FAULTY")
              .unproven(),
          LINK_BACK,
          context(
                  FAILOVER,
                  "the cluster manager fenced a node, or moved a resource",
                  "will be fenced",
                  "Requesting fencing",
                  "Requesting peer fencing",
                  "pacemaker*notice: * Move")
              .unproven());

  private static final List<Symptom> STORAGE =
      List.of(
          usual("I/O error, dev fd", "I/O error, dev sr", "I/O error, dev loop"),
          fault(
              STORAGE_STALL,
              "the target's file system failed, or turned read-only",
              "LDISKFS-fs error",
              "LDISKFS-fs (*): Remounting filesystem read-only",
              "has encountered an uncorrectable I/O failure",
              "MMP writes to pool * have not succeeded"),
          fault(
              STORAGE_STALL,
              "the thread that writes to the disks was stalled",
              "INFO: task txg_sync:* blocked for more",
              "INFO: task jbd2/* blocked for more",
              "INFO: task z_wr_* blocked for more"),
          context(
              STORAGE_STALL,
              "a disk, or a path to one, failed",
              "I/O error, dev ",
              "critical medium error",
              "critical target error",
              "Medium Error",
              "rejecting I/O to offline device",
              "timing out command",
              "multipath: Failing path",
              "remaining active paths: 0",
              "nvme*: I/O * timeout",
              "attempting task abort",
              "Disk failure on",
              "Aborting journal on device",
              "zio pool=* error=",
              "FAILED Result: hostbyte"),
          context(
              STORAGE_STALL,
              "a hung thread's stack waits for ZFS",
              "txg_wait_synced+0x",
              "txg_wait_synced_impl+0x",
              "txg_wait_open+0x",
              "zio_wait+0x",
              "dmu_tx_wait+0x"),
          context(
              STORAGE_STALL,
              "a hung thread's stack waits for the journal or a disk",
              "jbd2_log_wait_commit+0x",
              "wait_transaction_locked+0x",
              "jbd2_journal_commit_transaction+0x",
              "osd_do_bio+0x",
              "osd_trans_stop+0x*[osd_ldiskfs]",
              "__wait_on_buffer+0x",
              "raid5_get_active_stripe+0x",
              "blk_mq_get_tag+0x"),
          context(
              RESPONSE_TIMEOUT,
              "a hung thread's stack waits for another node's lock, reply or data",
              "ldlm_completion_ast+0x",
              "ptlrpc_set_wait+0x",
              "target_bulk_io+0x",
              "cl_sync_io_wait+0x",
              "osc_extent_wait+0x"),
          echo(
              OTHER,
              "a task hung, or a CPU was stuck",
              "INFO: task * blocked for more than",
              "soft lockup - CPU",
              "self-detected stall on CPU"),
          context(
                  OUT_OF_MEMORY,
                  "the node ran out of memory",
                  "Out of memory: Kill",
                  "page allocation failure",
                  "Out of memory and no killable")
              .unproven());

  private static final List<Symptom> LOADING =
      List.of(
          fault(
              MODULE_MISMATCH,
              "a module of Lustre's was built for another kernel or RDMA stack",
              ofModules(
                  "%s: disagrees about version of symbol",
                  "%s: Unknown symbol",
                  "%s: version magic",
                  "%s: no symbol version for",
                  "could not insert '%s': Unknown symbol",
                  "could not insert '%s': Exec format error")),
          fault(
                  MODULE_MISMATCH,
                  "the kernel refused a module of Lustre's for its signature",
                  ofModules(
                      "could not insert '%s': Required key",
                      "could not insert '%s': Key was rejected"))
              .advising("Sign the modules, or turn Secure Boot off."),
          fault(
              MODULE_MISMATCH,
              "a module of Lustre's is not installed for this kernel",
              ofModules("Module %s not found")),
          fault(
                  CONFIG_MISMATCH,
                  "a module refused the value of a parameter",
                  ofModules("%s: `*' invalid for parameter"))
              .advising("Mend its line in /etc/modprobe.d."),
          echo(
              MODULE_MISMATCH,
              "a module of Lustre's did not load",
              ofModules("could not insert '%s'")),
          routine(
                  CONFIG_MISMATCH,
                  "a module ignored a parameter that it does not have",
                  ofModules("%s: unknown parameter"))
              .advising("It is misspelt, or belongs to another release."));

  private static final List<Symptom> MOUNTS =
      List.of(
          fault(
                  PEER_UNREACHABLE,
                  "a mount got no answer from the MGS at {nid}",
                  mountEndings(
                      "Input/output error",
                      "Connection timed out",
                      "Cannot send after transport endpoint shutdown",
                      "No route to host",
                      "Network is unreachable",
                      "Transport endpoint is not connected"))
              .with(Symptom.Trait.INDIRECT)
              .doubting(
                  Doubt.of(
                      "an MGS that is not running, a firewall that closes LNet's port (988 on TCP), a wrong NID or net in the mount command, and LNet not being up on this node",
                      "run 'lctl ping {nid}' on this node",
                      Suspect.NETWORK,
                      Suspect.OTHER_NODE,
                      Suspect.CONFIGURATION,
                      Suspect.THIS_NODE)),
          echo(
              MODULE_MISMATCH,
              "a mount found Lustre's modules not loaded",
              MOUNT + "*failed: No such device",
              "unknown filesystem type 'lustre'"),
          fault(
                  CONFIG_MISMATCH,
                  "a mount named a file system, a net or an option that is not known",
                  MOUNT + "*failed: No such file or directory",
                  MOUNT + "*failed: Invalid argument",
                  "mount.lustre*: Can't parse NID")
              .doubting(
                  Doubt.of(
                      "a wrong name of the file system, a NID on a net that this node lacks, and a bad option",
                      "read the end of dmesg on this node",
                      Suspect.CONFIGURATION)),
          fault(
                  CONFIG_MISMATCH,
                  "a mount was refused, or its target's index or service is in use",
                  MOUNT + "*failed: Permission denied",
                  MOUNT + "*failed: Operation not permitted",
                  MOUNT + "*failed: Address already in use",
                  MOUNT + "*failed: Operation already in progress")
              .doubting(
                  Doubt.of(
                      "a nodemap or a key that keeps this node out, and a target that is registered or mounted already",
                      "read the log of the MGS",
                      Suspect.CONFIGURATION)),
          echo(OTHER, "a mount failed", MOUNT + "*failed:"));

  private HostSymptoms() {}

  private static String[] ofModules(String... forms) {
    return Stream.of(forms)
        .flatMap(form -> MODULES.stream().map(form::formatted))
        .toArray(String[]::new);
  }

  private static String[] mountEndings(String... errors) {
    return Stream.of("{nid}*failed: ", "*failed: ")
        .flatMap(start -> Stream.of(errors).map(error -> MOUNT + start + error))
        .toArray(String[]::new);
  }

  public static List<Symptom> all() {
    return Stream.of(LOADING, MOUNTS, STORAGE, LINKS)
        .flatMap(List::stream)
        .map(symptom -> symptom.with(Symptom.Trait.FOREIGN))
        .toList();
  }
}
