package lnetlab.rpc;

import java.util.List;
import lnetlab.core.state.Id;
import lnetlab.net.Body;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a request.
 *
 * @param xid the same in every attempt
 * @param client the client that it comes from or, in a callback, goes to
 * @param connection how often that client has tried to connect
 * @param again whether it is a resend or, in a connect, expects to find its export
 * @param answered the xid up to which the client has had all its replies
 * @param checksum of a write's data as the client had it, or 0 with checksums off
 * @param replay what the write was given when it was first executed
 */
@Id("rpc")
public record Rpc(
    Opcode opcode,
    long xid,
    long bulkBits,
    long replyBits,
    int target,
    ClientId client,
    int connection,
    int timeout,
    boolean again,
    long answered,
    Extent extent,
    long checksum,
    @Nullable Executed replay,
    List<Lock> locks)
    implements Body {
  static final int SIZE = 512;

  /** The block that a request is about. A direct one needs no lock of the client's. */
  public record Extent(int file, int block, int size, boolean direct) {
    static final Extent NONE = ofFile(0);

    static Extent ofFile(int file) {
      return new Extent(file, 0, 0, false);
    }

    long key() {
      return (long) file << Integer.SIZE | block;
    }
  }

  /** A write's transaction number, and that of the write to its file before it. */
  public record Executed(long transno, long version) {}

  /** A lock on a whole file. */
  public record Lock(int file, boolean exclusive) {}
}
