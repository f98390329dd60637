package lnetlab.engine.cluster.actor;

import akka.actor.typed.ActorSystem;
import akka.http.javadsl.ConnectionContext;
import akka.http.javadsl.Http;
import akka.management.cluster.bootstrap.ClusterBootstrap;
import akka.management.javadsl.AkkaManagement;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.nio.file.Path;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * Has fabric pods find each other through the Kubernetes API, and form their cluster with Akka
 * Management.
 *
 * @param selector the labels of the fabric's pods
 * @param members how many of them there are
 */
public record PodDiscovery(String selector, int members) {
  /** The port that the pods name {@code management}. */
  public static final int PORT = 8558;

  Config settings(Network network) {
    return ConfigFactory.parseMap(
        Map.of(
            // The bootstrap blocks one thread while it waits for another, so the usual one is too
            // few.
            "akka.actor.default-dispatcher.thread-pool-executor.fixed-pool-size",
            3,
            "akka.management.http.hostname",
            network.address().host(),
            "akka.management.http.bind-hostname",
            network.bindHost(),
            "akka.management.http.port",
            PORT,
            "akka.management.cluster.bootstrap.contact-point-discovery.required-contact-point-nr",
            members,
            "akka.discovery.kubernetes-api.pod-label-selector",
            selector.replace("%", "%%")));
  }

  void start(ActorSystem<?> system, Network network) {
    AkkaManagement management = AkkaManagement.get(system);
    Path tls = network.tls();
    if (tls == null) {
      management.start().toCompletableFuture().join();
    } else {
      SSLContext context = Certificates.load(tls);
      Http.get(system)
          .setDefaultClientHttpsContext(
              ConnectionContext.httpsClient((host, port) -> engine(context, true)));
      management
          .start(
              settings ->
                  settings.withHttpsConnectionContext(
                      ConnectionContext.httpsServer(() -> engine(context, false))))
          .toCompletableFuture()
          .join();
    }
    ClusterBootstrap.get(system).start();
  }

  /** No certificate can name a pod's address, so each side asks only that the CA has signed it. */
  private static SSLEngine engine(SSLContext context, boolean client) {
    SSLEngine engine = context.createSSLEngine();
    // Akka's client never completes a TLS 1.3 handshake in which it must show a certificate.
    engine.setEnabledProtocols(new String[] {"TLSv1.2"});
    engine.setUseClientMode(client);
    engine.setNeedClientAuth(!client);
    return engine;
  }
}
