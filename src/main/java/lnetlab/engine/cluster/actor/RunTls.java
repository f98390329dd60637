package lnetlab.engine.cluster.actor;

import akka.actor.ActorSystem;
import akka.remote.artery.tcp.SSLEngineProvider;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import scala.Option;

/** Gives Artery mutual TLS with the {@link RunSecret}. */
public final class RunTls implements SSLEngineProvider {
  private final SSLContext context;

  public RunTls(ActorSystem system) {
    context = new RunSecret(system.settings().config().getString(RunSecret.SETTING)).context();
  }

  @Override
  public SSLEngine createServerSSLEngine(String host, int port) {
    return engine(false);
  }

  @Override
  public SSLEngine createClientSSLEngine(String host, int port) {
    return engine(true);
  }

  private SSLEngine engine(boolean client) {
    SSLEngine engine = context.createSSLEngine();
    engine.setEnabledProtocols(new String[] {"TLSv1.3"});
    engine.setEnabledCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"});
    engine.setUseClientMode(client);
    engine.setNeedClientAuth(!client);
    return engine;
  }

  // Only one certificate is trusted, so a finished handshake leaves nothing to check.
  @Override
  public Option<Throwable> verifyClientSession(String host, SSLSession session) {
    return Option.empty();
  }

  @Override
  public Option<Throwable> verifyServerSession(String host, SSLSession session) {
    return Option.empty();
  }
}
