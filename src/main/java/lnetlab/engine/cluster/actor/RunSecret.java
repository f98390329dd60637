package lnetlab.engine.cluster.actor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import lnetlab.fabric.actor.Systems;

/**
 * The key and the certificate that the JVMs of one local run share, since every user of a machine
 * can reach its loopback, and can take any port that a JVM has left. It goes to them on standard
 * input: a command line is there for all to read.
 */
public record RunSecret(String text) {
  static final String SETTING = "lnetlab.run-secret";

  private static final String ALGORITHM = "Ed25519";

  public static RunSecret create() {
    try {
      KeyPair pair = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
      return new RunSecret(
          HexFormat.of().formatHex(pair.getPrivate().getEncoded())
              + ":"
              + HexFormat.of().formatHex(certificateOf(pair)));
    } catch (GeneralSecurityException missing) {
      throw new IllegalStateException(missing);
    }
  }

  /**
   * The JDK reads certificates, but makes none. This is the least one of RFC 5280, and it never
   * expires.
   */
  private static byte[] certificateOf(KeyPair pair) throws GeneralSecurityException {
    byte[] algorithm = sequence(der(0x06, new byte[] {0x2B, 0x65, 0x70}));
    byte[] name =
        sequence(
            der(
                0x31,
                sequence(
                    der(0x06, new byte[] {0x55, 0x04, 0x03}),
                    der(0x0C, "lnetlab".getBytes(UTF_8)))));
    byte[] validity =
        sequence(
            der(0x17, "700101000000Z".getBytes(UTF_8)),
            der(0x18, "99991231235959Z".getBytes(UTF_8)));
    byte[] body =
        sequence(
            der(0x02, new byte[] {1}),
            algorithm,
            name,
            validity,
            name,
            pair.getPublic().getEncoded());
    Signature signer = Signature.getInstance(ALGORITHM);
    signer.initSign(pair.getPrivate());
    signer.update(body);
    return sequence(body, algorithm, der(0x03, new byte[1], signer.sign()));
  }

  private static byte[] sequence(byte[]... parts) {
    return der(0x30, parts);
  }

  /** A value of fewer than 256 bytes, with its tag and its length. */
  private static byte[] der(int tag, byte[]... parts) {
    int length = Stream.of(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    value.write(tag);
    if (length > Byte.MAX_VALUE) {
      value.write(0x81);
    }
    value.write(length);
    Stream.of(parts).forEach(value::writeBytes);
    return value.toByteArray();
  }

  /** A context that shows this certificate, and trusts no other. */
  SSLContext context() {
    String[] parts = text.split(":", 2);
    try {
      X509Certificate own = Certificates.parse(HexFormat.of().parseHex(parts[1]));
      return Certificates.contextOf(
          own,
          own,
          KeyFactory.getInstance(ALGORITHM)
              .generatePrivate(new PKCS8EncodedKeySpec(HexFormat.of().parseHex(parts[0]))));
    } catch (GeneralSecurityException | IOException damaged) {
      throw new IllegalStateException(damaged);
    }
  }

  /**
   * Settings to listen on a free loopback port, and to talk only with JVMs that have this secret.
   */
  public Config onLoopback() {
    return ConfigFactory.parseMap(
            Map.of(
                SETTING,
                text,
                "akka.remote.artery.transport",
                "tls-tcp",
                "akka.remote.artery.ssl.ssl-engine-provider",
                RunTls.class.getName()))
        .withFallback(Systems.listeningOn("127.0.0.1", 0));
  }

  @Override
  public String toString() {
    return "a run's secret";
  }
}
