package lnetlab.engine.live.api;

import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import lnetlab.engine.cluster.actor.HostPort;
import lnetlab.engine.live.LiveCluster;
import lnetlab.engine.live.Order;
import lnetlab.engine.live.Pace;
import lnetlab.io.BadInput;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Json;
import lnetlab.io.Units;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.spec.Forms;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;
import lnetlab.scenario.yaml.Origin;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The control API. Every request needs the token, whatever its path. */
public final class ControlServer implements AutoCloseable {
  /** The cluster's page. */
  public interface Pages {
    /** The frame, which has no word of the cluster. Its script must carry the nonce. */
    String shell(String nonce);

    /** The parts that the script puts in it. */
    String parts(LiveCluster.View view);
  }

  private static final String BEARER = "Bearer ";

  /** The answer to {@code down} must get out before the server stops. */
  private static final long STOP_MILLIS = 2000;

  private final LiveCluster cluster;
  private final Pages pages;
  private final String token;
  private final Javalin server;
  private final String url;

  /** With a context, it speaks HTTPS and asks for the client's certificate too. */
  public ControlServer(
      LiveCluster cluster, Pages pages, HostPort address, @Nullable SSLContext tls, String token) {
    this.cluster = cluster;
    this.pages = pages;
    this.token = token;
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.jetty.modifyServer(jetty -> jetty.setStopTimeout(STOP_MILLIS));
              listen(config, address, tls);
              route(config.routes);
            });
    try {
      server.start();
    } catch (JavalinBindException taken) {
      throw address.cannotListen(new IOException("Address already in use", taken));
    }
    String host = address.resolve().isAnyLocalAddress() ? "localhost" : address.host();
    url = (tls == null ? "http://" : "https://") + host + ":" + server.port();
  }

  private static void listen(JavalinConfig config, HostPort address, @Nullable SSLContext tls) {
    config.jetty.addConnector(
        (jetty, http) -> {
          SslContextFactory.Server secure = null;
          if (tls != null) {
            secure = new SslContextFactory.Server();
            secure.setSslContext(tls);
            secure.setNeedClientAuth(true);
          }
          ServerConnector connector =
              new ServerConnector(jetty, secure, new HttpConnectionFactory(http));
          connector.setHost(address.host());
          connector.setPort(address.port());
          connector.setShutdownIdleTimeout(200);
          return connector;
        });
  }

  private void route(RoutesConfig routes) {
    routes.before(this::admit);
    routes.get("/", this::page);
    routes.get(
        "/view", context -> html(context, pages.parts(cluster.view()), "default-src 'none'"));
    routes.get(
        "/recording",
        context ->
            context
                .contentType("application/yaml")
                .result(Files.readAllBytes(cluster.recordingFile())));
    routes.get("/status", context -> reply(context, cluster.status()));
    routes.get(
        "/metrics",
        context -> context.contentType(Metrics.CONTENT_TYPE).result(Metrics.of(cluster.status())));
    routes.get("/nodes/{node}", context -> ask(context, new Order.Show(context.pathParam("node"))));
    routes.post(
        "/nodes/{node}/power-off",
        context -> ask(context, new Order.Power(context.pathParam("node"), false)));
    routes.post(
        "/nodes/{node}/power-on",
        context -> ask(context, new Order.Power(context.pathParam("node"), true)));
    routes.post(
        "/nodes/{node}/commands",
        context -> ask(context, new Order.Exec(context.pathParam("node"), lineOf(context))));
    routes.post(
        "/operations",
        context -> ask(context, new Order.Start(entryOf(context, OperationSpec.class))));
    routes.post(
        "/faults", context -> ask(context, new Order.Inject(entryOf(context, Fault.class))));
    routes.delete(
        "/faults/{number}",
        context ->
            ask(
                context,
                new Order.Clear(
                    parse(
                        context.pathParam("number"),
                        text -> (int) Units.whole(text, 0, Integer.MAX_VALUE)))));
    routes.post(
        "/speed/{speed}",
        context ->
            ask(context, new Order.Speed(parse(context.pathParam("speed"), Pace::parseSpeed))));
    routes.post("/down", context -> ask(context, new Order.Down()));
    routes.exception(
        BadInput.class, (bad, context) -> refuse(context, HttpStatus.BAD_REQUEST.getCode(), bad));
    routes.exception(
        EmulatorFailure.class,
        (failure, context) -> refuse(context, HttpStatus.SERVICE_UNAVAILABLE.getCode(), failure));
    routes.exception(
        HttpResponseException.class,
        (refusal, context) -> refuse(context, refusal.getStatus(), refusal));
  }

  /**
   * The page, and only the page, takes the token in its URL. It then keeps it for its tab and sends
   * the header, so no cookie exists that another site could have sent.
   */
  private void admit(Context context) {
    context.header("Cache-Control", "no-store").header("X-Content-Type-Options", "nosniff");
    String header = context.header("Authorization");
    boolean page = context.method().equals(HandlerType.GET) && context.path().equals("/");
    String offered =
        header != null && header.startsWith(BEARER)
            ? header.substring(BEARER.length())
            : page ? context.queryParam("token") : null;
    if (!Access.matches(token, offered)) {
      context.header("WWW-Authenticate", "Bearer");
      if (page) {
        // A tab that is reloaded still has the token, and needs the script that knows of it.
        page(context.status(HttpStatus.UNAUTHORIZED));
        context.skipRemainingHandlers();
        return;
      }
      throw new UnauthorizedResponse(
          "the token is missing or wrong; send 'Authorization: Bearer TOKEN'");
    }
  }

  private void page(Context context) {
    String nonce = Access.newToken();
    html(
        context,
        pages.shell(nonce),
        "default-src 'none'; style-src 'unsafe-inline'; connect-src 'self'; script-src 'nonce-"
            + nonce
            + "'");
  }

  private static void html(Context context, String text, String policy) {
    context
        .header(
            "Content-Security-Policy",
            policy + "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
        .header("Referrer-Policy", "no-referrer")
        .contentType("text/html; charset=utf-8")
        .result(text.getBytes(StandardCharsets.UTF_8));
  }

  private static <T> T entryOf(Context context, Class<T> type) {
    Field field = Document.of(Origin.named(""), bodyOf(context)).open();
    T entry = Forms.read(type, field);
    field.place().throwIfBad();
    return entry;
  }

  private static Map<String, Object> bodyOf(Context context) {
    if (context.body().isBlank()) {
      throw new BadInput("the request is empty; send one entry, in JSON or YAML");
    }
    Document body =
        Document.parse("the request", new String(context.bodyAsBytes(), StandardCharsets.UTF_8));
    body.open().place().throwIfBad();
    return body.tree();
  }

  private static String lineOf(Context context) {
    Map<String, Object> body = bodyOf(context);
    if (body.size() == 1 && body.get("run") instanceof String line) {
      return line;
    }
    throw new BadInput("send only 'run', as in {\"run\": \"lnetctl net show\"}");
  }

  private static <T> T parse(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException bad) {
      throw new BadInput(String.valueOf(bad.getMessage()));
    }
  }

  private void ask(Context context, Order order) {
    reply(context, cluster.ask(order));
  }

  private static void refuse(Context context, int status, Exception reason) {
    reply(context.status(status), Map.of("error", String.valueOf(reason.getMessage())));
  }

  private static void reply(Context context, Object value) {
    context
        .contentType("application/json")
        .result(Json.pretty(value).getBytes(StandardCharsets.UTF_8));
  }

  public String url() {
    return url;
  }

  @Override
  public void close() {
    try {
      server.stop();
    } catch (io.javalin.util.JavalinException slowClient) {
      // A client that would not hang up in time must not cost the run its result.
      LoggerFactory.getLogger(ControlServer.class)
          .warn("The control API stopped abruptly", slowClient);
    }
  }
}
