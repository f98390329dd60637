package lnetlab.app.workload;

import java.nio.ByteBuffer;
import java.util.Arrays;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Draw;
import lnetlab.net.Body;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/** What stands for an operation's data. */
public enum Payload {
  /** A label that names its owner. */
  SYMBOLIC,
  /** Real bytes, which begin with their owner's id and go on as a function of it. */
  BYTES;

  public Content contentOf(OpId owner, int size, @Nullable Body detail) {
    return new Content(owner, size, this == BYTES ? bytesOf(owner, size) : null, detail);
  }

  /** Whose data this is. Bytes speak for themselves, and damaged ones are nobody's. */
  public OpId ownerOf(Content content) {
    byte[] bytes = content.bytes();
    if (bytes == null) {
      return content.owner();
    }
    OpId claimed =
        bytes.length < Long.BYTES
            ? content.owner()
            : OpId.fromBits(ByteBuffer.wrap(bytes).getLong());
    return Arrays.equals(bytes, bytesOf(claimed, content.size())) ? claimed : OpId.NONE;
  }

  private static byte[] bytesOf(OpId owner, int size) {
    ByteBuffer bytes = ByteBuffer.allocate(size);
    long word = owner.bits();
    while (bytes.remaining() >= Long.BYTES) {
      bytes.putLong(word);
      word = Draw.mix(word);
    }
    while (bytes.hasRemaining()) {
      bytes.put((byte) word);
      word >>>= Byte.SIZE;
    }
    return bytes.array();
  }
}
