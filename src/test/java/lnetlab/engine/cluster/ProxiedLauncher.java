package lnetlab.engine.cluster;

import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lnetlab.engine.cluster.actor.Roles;
import lnetlab.fabric.actor.RoleSettings;

/** Runs each participant as an actor system in this JVM, behind an {@link ArteryProxy}. */
final class ProxiedLauncher implements Launcher {
  private final Duration patience;
  private final Config tuning;
  private final Supplier<ArteryProxy.Rule> rules;
  private final List<ArteryProxy> proxies = new ArrayList<>();
  private final Map<Participant, ActorSystem<?>> running = new HashMap<>();

  ProxiedLauncher(Duration patience, String tuning, Supplier<ArteryProxy.Rule> rules) {
    this.patience = patience;
    this.tuning = ConfigFactory.parseString("akka.loglevel = ERROR\n" + tuning);
    this.rules = rules;
  }

  /** The settings for one more actor system. */
  Config behindProxy() {
    ArteryProxy proxy = new ArteryProxy(rules);
    proxies.add(proxy);
    return proxy.settings().withFallback(tuning);
  }

  @Override
  public void start(Participant participant, String conductor, Consumer<String> onDeath) {
    RoleSettings role =
        new RoleSettings(
            conductor,
            participant.role(),
            participant.index(),
            patience,
            true,
            code -> onDeath.accept("it ended with " + code));
    running.put(participant, Roles.start(role, behindProxy()));
  }

  @Override
  public void kill(Participant participant, Runnable askToHalt) {
    running.remove(participant).terminate();
  }

  @Override
  public String logOf(Participant participant) {
    return "the test's output";
  }

  @Override
  public void close() {
    running.values().forEach(ActorSystem::terminate);
    proxies.forEach(ArteryProxy::close);
  }
}
