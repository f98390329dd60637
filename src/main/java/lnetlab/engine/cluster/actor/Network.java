package lnetlab.engine.cluster.actor;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lnetlab.fabric.actor.Systems;
import org.jspecify.annotations.Nullable;

/**
 * Where a JVM of a cluster listens, and how its traffic is protected.
 *
 * @param address where the others reach it
 * @param bindHost the address that it binds, which differs behind a Service or a NAT
 * @param tls a folder of {@link Certificates}, or null for plain TCP
 */
public record Network(HostPort address, String bindHost, @Nullable Path tls) {
  public HostPort bound() {
    return new HostPort(bindHost, address.port());
  }

  public Config settings() {
    Map<String, Object> artery = new HashMap<>(Map.of("bind.hostname", bindHost));
    if (tls != null) {
      artery.put("transport", "tls-tcp");
      artery.put(
          "ssl.ssl-engine-provider", "akka.remote.artery.tcp.ssl.RotatingKeysSSLEngineProvider");
      artery.put("ssl.rotating-keys-engine.secret-mount-point", tls.toAbsolutePath().toString());
    }
    return ConfigFactory.parseMap(artery)
        .atPath("akka.remote.artery")
        .withFallback(Systems.listeningOn(address.host(), address.port()));
  }

  /** The Akka address of the conductor that listens here. */
  public static String conductorAt(HostPort address) {
    return "akka://" + Systems.NAME + "@" + address;
  }

  public List<String> toArguments() {
    return List.of(address.toString(), bindHost, tls == null ? "" : tls.toString());
  }

  public static Network fromArguments(List<String> arguments) {
    String tls = arguments.get(2);
    return new Network(
        HostPort.parse(arguments.get(0)), arguments.get(1), tls.isEmpty() ? null : Path.of(tls));
  }
}
