package lnetlab.rpc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.core.state.OnlyShown;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/**
 * A target that this node has mounted. Its rules are in {@link TargetService} and the records that
 * it calls.
 */
final class StorageTarget implements State {
  /** A lock that a client holds. */
  record Granted(ClientId client, boolean exclusive) {}

  /** A write that has been executed, and is not yet on disk. */
  record Uncommitted(FileFact.BlockStored block, long transno) {}

  /** The blocking callback for one lock, from when it is first sent until the lock is gone. */
  static final class Callback implements State {
    final ClientId client;
    final int file;
    final int allowed;
    @PointInTime final long began;
    @PointInTime long expiry;

    /** The latest attempt, until it is answered. */
    @Nullable Rpc attempt;

    @PointInTime long sent = Time.NEVER;
    @PointInTime long deadline = Time.NEVER;

    Callback(ClientId client, int file, int allowed, long began) {
      this.client = client;
      this.file = file;
      this.allowed = allowed;
      this.began = began;
    }
  }

  final int id;
  final int instance;

  /** The last transaction that was on disk when it was mounted. */
  final long survived;

  final Map<ClientId, ClientExport> exports = new TreeMap<>();

  /** No export's deadline is before this. */
  @PointInTime long soonest = Time.NEVER;

  /** Eviction has been put off until then. */
  @PointInTime long reprieve = Time.NEVER;

  /** The numbers of the requests that are held, the oldest first. */
  final List<Integer> held = new ArrayList<>(0);

  final Map<Integer, List<Granted>> locks = new TreeMap<>();
  final List<Callback> callbacks = new ArrayList<>(0);

  /** For each block that is being written, the number of the request that others wait for. */
  final Map<Long, Integer> writing = new TreeMap<>();

  final List<Uncommitted> journal = new ArrayList<>(0);

  /** The last transaction of each file that has uncommitted ones. */
  final Map<Integer, Long> versions = new TreeMap<>();

  long lastTransno;
  long committed;
  @PointInTime long commitDue = Time.NEVER;

  boolean recovering;
  @PointInTime long recoveryBegan = Time.NEVER;
  @PointInTime long recoveryEnds = Time.NEVER;

  /** Whether a replayed write is being executed. */
  boolean replaying;

  /** The last transaction of each file that has been replayed. */
  final Map<Integer, Long> replayed = new TreeMap<>();

  @OnlyShown int evictedInRecovery;

  StorageTarget(int id, int instance, long survived) {
    this.id = id;
    this.instance = instance;
    this.survived = survived;
    lastTransno = survived;
    committed = survived;
  }

  /** Null if its client has been evicted since it came. */
  @Nullable ClientExport exportOf(ServedRequest request) {
    ClientExport export = exports.get(request.rpc.client());
    return export != null && export.handle == request.handle ? export : null;
  }
}
