package lnetlab.rpc;

import lnetlab.core.state.Id;
import lnetlab.net.Body;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a request or, if it is early, a plea for more time.
 *
 * @param estimate how long the server now thinks that such a request takes, or 0 with no target
 * @param took how long it has had this one
 * @param committed the last transaction that is on disk
 */
@Id("rpc-reply")
public record RpcReply(
    int status,
    boolean early,
    int estimate,
    int took,
    long checksum,
    long committed,
    Rpc.@Nullable Executed executed,
    @Nullable Welcome welcome)
    implements Body {
  /**
   * What a connect learns.
   *
   * @param handle the connection that made the export, which tells it from any other
   * @param instance how often the target has been mounted
   * @param survived the last transaction that was on disk at that mount
   */
  public record Welcome(int handle, boolean recovering, int instance, long survived) {}

  static RpcReply of(int status) {
    return new RpcReply(status, false, 0, 0, 0, 0, null, null);
  }
}
