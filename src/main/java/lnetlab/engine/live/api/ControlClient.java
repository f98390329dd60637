package lnetlab.engine.live.api;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import lnetlab.io.BadInput;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Json;
import lnetlab.io.Names;
import org.jspecify.annotations.Nullable;

/**
 * Calls the control API. A refusal becomes {@link BadInput}, and silence {@link EmulatorFailure}.
 */
public final class ControlClient {
  /** Powering a node on waits for its JVM, which may take ten times the usual patience. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(6);

  private final String url;
  private final String token;
  private final HttpClient http;

  public ControlClient(String url, String token, @Nullable SSLContext tls) {
    this.url = url.replaceFirst("/$", "");
    this.token = token;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(Duration.ofSeconds(10));
    http = (tls == null ? builder : builder.sslContext(tls)).build();
  }

  /** A user's text as one part of a path or a query. */
  public static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  public String pageUrl() {
    return url + "/?token=" + escape(token);
  }

  public <T> T call(String method, String path, @Nullable Object body, Class<T> answer) {
    try {
      HttpResponse<String> response =
          http.send(
              request(method, path, body),
              HttpResponse.BodyHandlers.ofString(StandardCharsets.UTF_8));
      if (response.statusCode() == HttpURLConnection.HTTP_OK) {
        return Json.MAPPER.readValue(response.body(), answer);
      }
      String reason = reasonIn(response);
      throw response.statusCode() < HttpURLConnection.HTTP_INTERNAL_ERROR
          ? new BadInput(reason)
          : new EmulatorFailure(reason);
    } catch (IOException failure) {
      throw new EmulatorFailure(
          "no live cluster answers at " + url + ": " + BadInput.reason(failure), failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new EmulatorFailure("the request was interrupted", interrupted);
    }
  }

  private String reasonIn(HttpResponse<String> response) {
    String plain = url + " refused the request with status " + response.statusCode();
    try {
      return Json.MAPPER.readTree(response.body()).path("error").asText(plain);
    } catch (IOException notJson) {
      return plain;
    }
  }

  private HttpRequest request(String method, String path, @Nullable Object body) {
    HttpRequest.Builder request;
    try {
      request = HttpRequest.newBuilder(URI.create(url + path));
    } catch (IllegalArgumentException bad) {
      throw new BadInput(Names.quote(url) + " is not a URL like http://127.0.0.1:7988");
    }
    return request
        .header("Authorization", "Bearer " + token)
        .header("Content-Type", "application/json")
        .timeout(LONGEST_WAIT)
        .method(
            method,
            body == null
                ? HttpRequest.BodyPublishers.noBody()
                : HttpRequest.BodyPublishers.ofString(Json.pretty(body)))
        .build();
  }
}
