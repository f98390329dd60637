package lnetlab.engine.run;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.host.RunFact;
import lnetlab.rpc.ClientId;
import lnetlab.rpc.FileFact;
import lnetlab.rpc.FileParameter;
import lnetlab.rpc.FilePlan;
import lnetlab.rpc.RpcAction;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;

/**
 * The disks that file servers share, and the cluster manager that says which server has each. They
 * outlive all nodes.
 */
final class ObjectStore implements State {
  private static final long FIRST_ORDER = 1L << 40;
  private static final int NOBODY = -1;

  /** How long the MGS takes to tell a client of a mount. */
  private static final long NOTICE = 5 * Time.SECOND;

  /** What a target has on disk besides its blocks. */
  private static final class Disk implements State {
    private int owner;
    private int instance = 1;
    private long committed;
    private final Map<ClientId, Integer> handles = new TreeMap<>();

    Disk(FilePlan.Target target) {
      owner = target.home();
      target.mounted().forEach(client -> handles.put(new ClientId(client, 0), 1));
    }
  }

  /** The run, as far as the store needs it. */
  record Surroundings(Scenario scenario, Engine engine, long lookahead, IntPredicate isOn) {}

  private final Map<Long, OpId> blocks = new TreeMap<>();
  private final Map<Integer, Disk> disks = new TreeMap<>();

  @NotHashed("only the order of pending events matters")
  private long answers;

  static boolean concerns(Fact fact) {
    return fact instanceof FileFact.BlockStored
        || fact instanceof FileFact.BlockRequested
        || fact instanceof RpcFact;
  }

  void observe(long time, int node, Fact fact, Surroundings run) {
    if (fact instanceof FileFact.BlockStored stored) {
      blocks.put(key(stored.file(), stored.block()), stored.owner());
    } else if (fact instanceof FileFact.BlockRequested wanted) {
      tell(
          node,
          time,
          run.scenario.diskDelay(),
          new RpcAction.DiskDone(
              wanted.request(), blocks.getOrDefault(key(wanted.file(), wanted.block()), OpId.NONE)),
          run);
    } else if (fact instanceof RpcFact.Committed done) {
      diskOf(done.target(), run).committed = done.transno();
    } else if (fact instanceof RpcFact.ExportAdded added) {
      diskOf(added.target(), run).handles.put(added.client(), added.handle());
    } else if (fact instanceof RpcFact.ExportLeft left) {
      diskOf(left.target(), run).handles.remove(left.client());
    } else if (fact instanceof RpcFact.Evicted evicted) {
      diskOf(evicted.target(), run).handles.remove(evicted.client());
    } else if (fact instanceof RpcFact.MountRequested asked) {
      mount(time, node, asked.target(), run);
    } else if (fact instanceof RunFact.PoweredOff) {
      run.scenario
          .plans()
          .get(node)
          .files()
          .targets()
          .forEach(target -> failOver(time, node, target, run));
    }
  }

  /** Each partner that is on tries, and the first has it. A target never moves back by itself. */
  private void failOver(long time, int node, FilePlan.Target target, Surroundings run) {
    Disk disk = diskOf(target.home(), run);
    if (disk.owner == node) {
      disk.owner = NOBODY;
      long delay = run.scenario.file().files().failoverDelayOrUsual();
      target
          .servers()
          .forEach(server -> tell(server, time, delay, new RpcAction.TakeOver(target.home()), run));
    }
  }

  private void mount(long time, int node, int id, Surroundings run) {
    Disk disk = diskOf(id, run);
    if (disk.owner != NOBODY && disk.owner != node) {
      return;
    }
    disk.owner = node;
    disk.instance++;
    List<RpcAction.Known> known =
        disk.handles.entrySet().stream()
            .map(each -> new RpcAction.Known(each.getKey(), each.getValue()))
            .toList();
    tell(
        node,
        time,
        run.scenario.diskDelay(),
        new RpcAction.Mounted(id, disk.instance, disk.committed, known),
        run);
    if (run.scenario.plans().get(node).fileSettings().isOn(FileParameter.IMPERATIVE_RECOVERY)) {
      run.scenario
          .target(id)
          .clients()
          .forEach(
              client ->
                  tell(client, time, NOTICE, new RpcAction.Moved(id, disk.instance, node), run));
    }
  }

  private void tell(int node, long time, long delay, RpcAction action, Surroundings run) {
    if (run.isOn.test(node)) {
      run.engine.schedule(
          Event.onNode(
              node,
              time + Math.max(delay, run.lookahead),
              FIRST_ORDER + answers++,
              Hold.NONE,
              action));
    }
  }

  private Disk diskOf(int target, Surroundings run) {
    return disks.computeIfAbsent(target, id -> new Disk(run.scenario.target(id)));
  }

  private static long key(int file, int block) {
    return (long) file << 32 | block;
  }
}
