package lnetlab.net;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import org.jspecify.annotations.Nullable;

/**
 * One post to the fabric.
 *
 * @param endpoint the endpoint at the receiver
 * @param boot the sender's boot, so that a later one ignores the completion
 * @param context the sender's own name for the post, which comes back with its completion
 * @param size the bytes that it puts on the link; for a read, the bytes that it asks for
 * @param status what a tagged send reports
 */
public record Packet(
    PacketKind kind,
    InterfaceId from,
    InterfaceId to,
    int endpoint,
    int tag,
    int boot,
    int context,
    @NotHashed("it matters only in the fabric, whose events add it") long posted,
    int size,
    int status,
    OpId op,
    @Nullable Body message,
    @Nullable Content data,
    @Nullable Segment segment) {
  /** A packet that is in no connection. */
  public Packet(
      PacketKind kind,
      InterfaceId from,
      InterfaceId to,
      int endpoint,
      int tag,
      int boot,
      int context,
      long posted,
      int size,
      int status,
      OpId op,
      @Nullable Body message,
      @Nullable Content data) {
    this(
        kind, from, to, endpoint, tag, boot, context, posted, size, status, op, message, data,
        null);
  }

  /** The same packet at this place in a connection, with this data. */
  public Packet in(Segment place, @Nullable Content content) {
    return new Packet(
        kind, from, to, endpoint, tag, boot, context, posted, size, status, op, message, content,
        place);
  }

  public int bytesOut() {
    return kind.isRead() ? 0 : size;
  }

  @SuppressWarnings("ReferenceEquality") // It only spares a copy.
  public Packet withData(@Nullable Content other) {
    return data == other
        ? this
        : new Packet(
            kind, from, to, endpoint, tag, boot, context, posted, size, status, op, message, other,
            segment);
  }
}
