package lnetlab.fabric.actor;

import akka.serialization.ByteBufferSerializer;
import akka.serialization.SerializerWithStringManifest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Writes frames straight into Artery's buffers. */
public final class FrameSerializer extends SerializerWithStringManifest
    implements ByteBufferSerializer {
  private static final Frame.Kind[] KINDS = Frame.Kind.values();

  @Override
  public int identifier() {
    return 17_271;
  }

  @Override
  public String manifest(Object frame) {
    return "";
  }

  @Override
  public void toBinary(Object message, ByteBuffer out) {
    Frame frame = (Frame) message;
    byte[] from = frame.from().getBytes(StandardCharsets.UTF_8);
    out.put((byte) frame.kind().ordinal())
        .putLong(frame.number())
        .putInt(from.length)
        .put(from)
        .put(frame.bytes());
  }

  @Override
  public byte[] toBinary(Object message) {
    ByteBuffer out =
        ByteBuffer.allocate(((Frame) message).bytes().length + 1024).order(ByteOrder.LITTLE_ENDIAN);
    toBinary(message, out);
    return Arrays.copyOf(out.array(), out.position());
  }

  @Override
  public Object fromBinary(ByteBuffer in, String manifest) {
    Frame.Kind kind = KINDS[in.get()];
    long number = in.getLong();
    byte[] from = new byte[Math.min(in.getInt(), in.remaining())];
    in.get(from);
    byte[] bytes = new byte[in.remaining()];
    in.get(bytes);
    return new Frame(new String(from, StandardCharsets.UTF_8), kind, number, bytes);
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) {
    return fromBinary(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), manifest);
  }
}
