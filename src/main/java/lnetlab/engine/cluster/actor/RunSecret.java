package lnetlab.engine.cluster.actor;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import lnetlab.fabric.actor.Systems;

/**
 * What the JVMs of one local run share, since every user of a machine can reach its loopback. It
 * goes to them on standard input: a command line is there for all to read.
 */
public record RunSecret(String text) {
  static final String SETTING = "lnetlab.run-secret";

  public static RunSecret create() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return new RunSecret(HexFormat.of().formatHex(bytes));
  }

  /** Settings to listen on a free loopback port, and admit only JVMs that have this secret. */
  public Config onLoopback() {
    return ConfigFactory.parseMap(
            Map.of(
                SETTING,
                text,
                "akka.actor.serializers.artery",
                SignedHandshakes.class.getName(),
                "akka.remote.deployment.enable-allow-list",
                true))
        .withFallback(Systems.listeningOn("127.0.0.1", 0));
  }

  @Override
  public String toString() {
    return "a run's secret";
  }
}
