package lnetlab.app.files;

import lnetlab.app.workload.StreamPlan;
import lnetlab.core.state.Id;
import lnetlab.net.Body;

/**
 * A file request or its reply.
 *
 * @param xid the match bits of this attempt's bulk and reply
 * @param checksum of the data as its sender had it, or 0 with checksums off
 */
@Id("rpc")
public record Rpc(
    long xid, int client, boolean write, int file, int block, int size, long checksum, int status)
    implements Body {
  static final int SIZE = 512;
  static final int REQUEST_PORTAL = 6;
  static final int REPLY_PORTAL = 4;
  static final int BULK_PORTAL = StreamPlan.Addressing.BULK_PORTAL;

  boolean vouchesFor(BulkData data) {
    return checksum == 0 || checksum == data.checksum();
  }

  Rpc reply(long replyChecksum, int replyStatus) {
    return new Rpc(xid, client, write, file, block, size, replyChecksum, replyStatus);
  }
}
