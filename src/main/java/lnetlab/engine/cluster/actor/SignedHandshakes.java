package lnetlab.engine.cluster.actor;

import akka.actor.ExtendedActorSystem;
import akka.remote.serialization.ArteryMessageSerializer;
import akka.serialization.SerializerWithStringManifest;
import java.io.NotSerializableException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * Signs Artery's own messages with the {@link RunSecret}. Artery drops everything from a system
 * whose handshake it has not accepted, so this keeps others out at no cost to a run's traffic. TLS
 * would slow both the start and every window.
 */
public final class SignedHandshakes extends SerializerWithStringManifest {
  private static final int SIGNATURE_BYTES = 32;

  private final ArteryMessageSerializer plain;
  private final String secret;

  public SignedHandshakes(ExtendedActorSystem system) {
    // Akka warns of each kind of its messages that another's serializer writes.
    Logging.silence("akka.serialization.Serialization(akka://" + system.name() + ")");
    plain = new ArteryMessageSerializer(system);
    secret = system.settings().config().getString(RunSecret.SETTING);
  }

  @Override
  public int identifier() {
    return plain.identifier();
  }

  @Override
  public String manifest(Object message) {
    return plain.manifest(message);
  }

  @Override
  public byte[] toBinary(Object message) {
    byte[] body = plain.toBinary(message);
    return ByteBuffer.allocate(SIGNATURE_BYTES + body.length)
        .put(signature(manifest(message), body))
        .put(body)
        .array();
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
    byte[] body = Arrays.copyOfRange(bytes, Math.min(SIGNATURE_BYTES, bytes.length), bytes.length);
    if (!MessageDigest.isEqual(Arrays.copyOf(bytes, SIGNATURE_BYTES), signature(manifest, body))) {
      throw new NotSerializableException("the sender does not have this run's secret");
    }
    return plain.fromBinary(body, manifest);
  }

  /** With SHA-3 a key in front is a sound MAC, and a starting JVM need not load javax.crypto. */
  private byte[] signature(String manifest, byte[] body) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA3-256");
      digest.update((secret + manifest.length() + ":" + manifest).getBytes(StandardCharsets.UTF_8));
      return digest.digest(body);
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException(missing);
    }
  }
}
