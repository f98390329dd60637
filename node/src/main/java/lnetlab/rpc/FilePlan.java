package lnetlab.rpc;

import java.util.HexFormat;
import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Constant;
import org.jspecify.annotations.Nullable;

/**
 * A node's part in the file system.
 *
 * @param targets those that it serves, or may take over
 */
public record FilePlan(
    List<FileParameter.Setting> settings, long diskDelay, List<Mount> mounts, List<Target> targets)
    implements Constant {
  public static final FilePlan NONE = new FilePlan(List.of(), 0, List.of(), List.of());

  /**
   * A target. It goes by the number of its first server.
   *
   * @param index the number in its name
   * @param mounted the clients that have an export at time 0
   * @param firstUse the named time at which a client first mounts it, if none has at time 0
   * @param looksByItself whether it has no MDS, whose requests would make it look for dead clients
   * @param idleMds the MDS if it is only a heartbeat here, or -1
   */
  public record Target(
      int index,
      List<Integer> servers,
      List<Integer> clients,
      List<Integer> mounted,
      int firstUse,
      boolean looksByItself,
      int idleMds)
      implements Constant {
    public int home() {
      return servers.get(0);
    }
  }

  /**
   * How a client reaches a target.
   *
   * @param nids one for each of the target's servers
   */
  public record Mount(
      int target,
      int index,
      List<Integer> servers,
      List<Nid> nids,
      @Nullable Nid source,
      boolean atStart,
      Use use)
      implements Constant {
    /** Whether it is the MDS, which is never silent for long. */
    public boolean heartbeat() {
      return use != Use.IO;
    }

    public String name() {
      return oscOf(index);
    }
  }

  /**
   * What an import is for. One that is only a heartbeat holds nothing of any job's, so its eviction
   * is no client's.
   */
  public enum Use {
    IO,
    HEARTBEAT,
    BOTH
  }

  /** The name of a client's import. The real one ends in an address. */
  public static String oscOf(int index) {
    return nameOf(index) + "-osc-ffff000000000000";
  }

  public static String nameOf(int index) {
    return "fs-OST" + HexFormat.of().toHexDigits((short) index);
  }

  /** One of its own. */
  public Target target(int id) {
    return targets.stream().filter(each -> each.home() == id).findFirst().orElseThrow();
  }

  public boolean isEmpty() {
    return mounts.isEmpty() && targets.isEmpty();
  }
}
