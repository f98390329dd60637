package lnetlab.packet;

import lnetlab.hash.NotHashed;
import org.jspecify.annotations.Nullable;

/**
 * One post to the fabric. Nodes are named by their position in the scenario.
 *
 * @param endpoint the endpoint at the receiver
 * @param boot the sender's boot, so that a later one ignores the completion
 * @param context the sender's own name for the post, which comes back with its completion
 * @param size the bytes that it puts on the link; for a read, the bytes that it asks for
 * @param status what a tagged send reports
 */
public record Packet(
    PacketKind kind,
    int from,
    int to,
    int endpoint,
    int tag,
    int boot,
    int context,
    @NotHashed("it matters only in the fabric, whose events add it") long posted,
    int size,
    int status,
    OpId op,
    @Nullable Body message,
    @Nullable Content data) {
  public int bytesOut() {
    return kind == PacketKind.READ ? 0 : size;
  }

  /** The packet as an acknowledgement names it. */
  public Packet withoutData() {
    return data == null
        ? this
        : new Packet(
            kind, from, to, endpoint, tag, boot, context, posted, size, status, op, message, null);
  }
}
