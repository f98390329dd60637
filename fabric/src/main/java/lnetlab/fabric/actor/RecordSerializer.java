package lnetlab.fabric.actor;

import akka.serialization.SerializerWithStringManifest;
import lnetlab.fabric.wire.JvmMessage;
import lnetlab.fabric.wire.RecordCodec;

/** Has Akka write every {@link JvmMessage} with the {@link RecordCodec}. */
public final class RecordSerializer extends SerializerWithStringManifest {
  @Override
  public int identifier() {
    return 17_271;
  }

  @Override
  public String manifest(Object message) {
    return "";
  }

  @Override
  public byte[] toBinary(Object message) {
    return RecordCodec.encode((JvmMessage) message);
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) {
    return RecordCodec.decode(bytes);
  }
}
