package lnetlab.rpc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.app.workload.MatchBits;
import lnetlab.core.address.Nid;
import lnetlab.core.state.OnlyShown;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/**
 * A client's connection to one target. Its rules are in {@link Calls}, {@link Connector} and {@link
 * WriteCache}.
 */
final class OscImport implements State {
  /** A write that was answered, and is not known to be on disk. */
  record Retained(Job job, Rpc.Executed executed) {}

  /** When a server was last tried. */
  record Tried(@PointInTime long at) {}

  final FilePlan.Mount mount;
  ImportState state = ImportState.NEW;

  /** Counts the connects. */
  int connection;

  /** That of its export, or 0 if it has none. */
  int handle;

  int instance = 1;

  /** Whether it has locked or written anything, so that to lose its export is an eviction. */
  boolean used;

  /**
   * The position of the server that it last tried, and the failed connects since it last succeeded.
   */
  int server;

  int failures;

  /** The position of a server that the MGS has named, or -1. */
  int named = -1;

  final List<Tried> tried = new ArrayList<>(1);

  @PointInTime long nextPing = Time.NEVER;
  @PointInTime long lastReply;
  long highestAnswered = MatchBits.FILE_IO;

  final int[] services = {1, 1};
  final AdaptiveTimeout latency = new AdaptiveTimeout();

  /** In the order of their xids. */
  final List<ClientCall> calls = new ArrayList<>(1);

  /** The reads and writes that wait for one of the {@code max_rpcs_in_flight} slots. */
  final ArrayDeque<ClientCall> queue = new ArrayDeque<>(0);

  final List<Retained> retained = new ArrayList<>(0);

  /**
   * Whether it has begun a replay that has not been accepted, and the last transaction that it sent
   * for that.
   */
  boolean replaying;

  long replayed;

  final Map<Integer, OpenFile> files = new TreeMap<>();
  long dirtyBytes;

  @OnlyShown int timeouts;
  @OnlyShown int generation = 1;
  @OnlyShown final ArrayDeque<ImportView.Entered> history = new ArrayDeque<>(1);

  OscImport(FilePlan.Mount mount) {
    this.mount = mount;
    mount.servers().forEach(unused -> tried.add(new Tried(Time.NEVER)));
  }

  int target() {
    return mount.target();
  }

  Nid peer() {
    return mount.nids().get(server);
  }

  @Nullable ClientCall find(long xid) {
    for (ClientCall call : calls) {
      if (call.xid == xid) {
        return call;
      }
    }
    return null;
  }
}
