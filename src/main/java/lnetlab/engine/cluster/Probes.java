package lnetlab.engine.cluster;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;
import lnetlab.engine.cluster.actor.HostPort;
import org.jspecify.annotations.Nullable;

/**
 * Answers a kubelet's probes, {@code /alive} and {@code /ready}, with a status and nothing else. It
 * is plain HTTP, since a kubelet has no certificate to show.
 */
public final class Probes implements AutoCloseable {
  private final @Nullable HttpServer server;
  private volatile BooleanSupplier ready = () -> false;

  /** With no address, it does not listen. */
  public Probes(@Nullable HostPort address) {
    server = address == null ? null : listen(address);
    if (server != null) {
      server.createContext("/alive", exchange -> answer(exchange, true));
      server.createContext("/ready", exchange -> answer(exchange, ready.getAsBoolean()));
      server.start();
    }
  }

  private static HttpServer listen(HostPort address) {
    try {
      return HttpServer.create(new InetSocketAddress(address.resolve(), address.port()), 0);
    } catch (IOException failure) {
      throw address.cannotListen(failure);
    }
  }

  private static void answer(HttpExchange exchange, boolean good) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(
          good ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE, -1);
    }
  }

  public void readyWhen(BooleanSupplier test) {
    ready = test;
  }

  @Override
  public void close() {
    if (server != null) {
      server.stop(0);
    }
  }
}
