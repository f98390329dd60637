package lnetlab.engine.cluster.actor;

import akka.pki.pem.DERPrivateKeyLoader;
import akka.pki.pem.PEMDecoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import lnetlab.io.BadInput;

/** Reads {@code ca.crt}, {@code tls.crt} and {@code tls.key}, as a Kubernetes Secret holds them. */
public final class Certificates {
  static {
    // At its debug level, which is Logback's default, Akka's key parser prints the private key.
    Logging.silence("com.hierynomus");
  }

  private Certificates() {}

  /** A context that shows the certificate, and trusts that CA and no other. */
  public static SSLContext load(Path folder) {
    X509Certificate authority = certificateIn(folder.resolve("ca.crt"));
    X509Certificate own = certificateIn(folder.resolve("tls.crt"));
    PrivateKey key = keyIn(folder.resolve("tls.key"));
    if (!(own.getPublicKey() instanceof RSAKey shown)
        || !shown.getModulus().equals(((RSAKey) key).getModulus())) {
      throw new BadInput(folder + ": tls.key is not the key of tls.crt");
    }
    try {
      return contextOf(authority, own, key);
    } catch (GeneralSecurityException | IOException failure) {
      throw new BadInput(folder + ": cannot use these certificates: " + failure.getMessage());
    }
  }

  static SSLContext contextOf(X509Certificate authority, X509Certificate own, PrivateKey key)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setCertificateEntry("ca", authority);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    char[] password = "in-memory".toCharArray();
    store.setKeyEntry("own", key, password, new X509Certificate[] {own});
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  static X509Certificate parse(byte[] bytes) throws GeneralSecurityException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(bytes));
  }

  private static X509Certificate certificateIn(Path file) {
    try {
      X509Certificate certificate = parse(read(file));
      certificate.checkValidity();
      return certificate;
    } catch (GeneralSecurityException bad) {
      throw new BadInput(
          file + ": it is not a PEM certificate that is valid now: " + bad.getMessage());
    }
  }

  private static PrivateKey keyIn(Path file) {
    String text = new String(read(file), StandardCharsets.US_ASCII);
    try {
      return DERPrivateKeyLoader.load(PEMDecoder.decode(text));
    } catch (Exception bad) {
      // Scala throws checked exceptions without declaring them.
      throw new BadInput(file + ": it is not an RSA key in PEM, without a passphrase");
    }
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException failure) {
      throw new BadInput(
          file
              + ": cannot read it: "
              + BadInput.reason(failure)
              + "; the --tls folder needs ca.crt, tls.crt and tls.key");
    }
  }
}
