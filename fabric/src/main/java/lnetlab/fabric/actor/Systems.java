package lnetlab.fabric.actor;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.Props;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.Map;
import lnetlab.fabric.wire.Role;

/** Starts the actor system of a role, with settings that suit a few JVMs on a busy machine. */
public final class Systems {
  public static final String NAME = "lnetlab";

  private Systems() {}

  /** Settings to listen on a host and port. Port 0 is any free one. */
  public static Config listeningOn(String host, int port) {
    return ConfigFactory.parseMap(
        Map.of(
            "akka.remote.artery.canonical.hostname",
            host,
            "akka.remote.artery.canonical.port",
            port));
  }

  /** Reads Akka's own settings, which is a good part of a start, ahead of {@link #start}. */
  public static void preload() {
    ConfigFactory.defaultReferenceUnresolved();
  }

  public static <T> ActorSystem<T> start(
      Role role, Config settings, Duration patience, Behavior<T> top) {
    // A member is unreachable after a third of the patience, and downed after the rest.
    Duration pause = patience.dividedBy(3);
    Config ofRole =
        ConfigFactory.parseMap(
            Map.of(
                "akka.actor.provider",
                role == Role.FABRIC ? "cluster" : "remote",
                "akka.cluster.failure-detector.acceptable-heartbeat-pause",
                pause,
                "akka.cluster.split-brain-resolver.stable-after",
                patience.minus(pause)));
    Config all =
        ConfigFactory.defaultOverrides()
            .withFallback(settings)
            .withFallback(ofRole)
            .withFallback(ConfigFactory.parseResources("lnetlab-akka.conf"))
            .withFallback(ConfigFactory.defaultReferenceUnresolved())
            .resolve();
    return ActorSystem.create(top, NAME, all, Props.empty().withDispatcherDefault());
  }
}
