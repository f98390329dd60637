package lnetlab.rpc;

import lnetlab.app.workload.MatchBits;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import org.jspecify.annotations.Nullable;

/** What a target knows of one client. */
final class ClientExport implements State {
  final ClientId client;
  final int handle;

  /**
   * The NIDs of its latest request, or null if it has not connected to this instance of the target.
   */
  RpcBuffer.@Nullable Arrival path;

  int connection;
  long answered = MatchBits.FILE_IO;

  @PointInTime long lastHeard;

  /** From then on it may be evicted for its silence. */
  @PointInTime long deadline;

  /** The longest that it has taken to give a lock back, or 0. */
  int cancelTime;

  /** Whether it has replayed all that it has. */
  boolean recovered;

  ClientExport(ClientId client, int handle) {
    this.client = client;
    this.handle = handle;
  }
}
