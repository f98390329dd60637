package lnetlab.engine.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Makes a CA and a certificate with the JDK's keytool, as a folder for {@code --tls}. */
final class Authority {
  private static final String PASSWORD = "for-tests";

  private Authority() {}

  /** Every authority uses the same names, so that only the keys tell two apart. */
  static Path issue(Path folder) throws IOException, GeneralSecurityException {
    Path store = Files.createDirectories(folder).resolve("keys.p12");
    generate(store, "-alias", "ca", "-dname", "CN=test-ca", "-ext", "bc:c");
    generate(
        store,
        "-alias",
        "own",
        "-dname",
        "CN=lnetlab",
        "-signer",
        "ca",
        "-ext",
        "san=ip:127.0.0.1");
    KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    writePem(folder.resolve("ca.crt"), "CERTIFICATE", keys.getCertificate("ca").getEncoded());
    writePem(folder.resolve("tls.crt"), "CERTIFICATE", keys.getCertificate("own").getEncoded());
    writePem(
        folder.resolve("tls.key"),
        "PRIVATE KEY",
        keys.getKey("own", PASSWORD.toCharArray()).getEncoded());
    return folder;
  }

  private static void generate(Path store, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-XX:+UseSerialGC",
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-keysize",
                "2048",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD));
    command.addAll(List.of(options));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(keytool.onExit().join().exitValue()).as(said).isZero();
  }

  private static void writePem(Path file, String label, byte[] bytes) throws IOException {
    Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(
                label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes), label));
  }
}
