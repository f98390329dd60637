package lnetlab.engine.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import lnetlab.cli.Exit;
import lnetlab.engine.live.api.Access;
import lnetlab.io.Json;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.testing.Console;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One live cluster goes through these in turn, since starting it is what takes the time. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class LiveClusterTest {
  private static final String SCENARIO =
      """
      name: <b>lab</b>
      driver: 2.15.60
      nodes:
        server: {nid: 17@kfi}
        client: {nid: 1@kfi}
      fabric: {members: 2}
      workload:
        - {id: warm-up, op: put, from: server, to: client, size: 256B}
      """;

  @TempDir static Path folder;
  private static Program up;
  private static Access access;

  @BeforeAll
  static void start() throws IOException {
    Path scenario = Files.writeString(folder.resolve("lab.yaml"), SCENARIO);
    up =
        new Program(
            folder.resolve("up.log"),
            "up",
            scenario,
            "--speed",
            600,
            "--out",
            folder.resolve("out"),
            "--access",
            accessFile());
    up.awaitOutput("The cluster is up");
    access = Access.read(accessFile()).orElseThrow();
  }

  @AfterAll
  static void stop() {
    up.close();
  }

  @Test
  @Order(1)
  void aRequestWithoutTheTokenIsRefused() throws Exception {
    for (String request :
        List.of(
            "GET /",
            "GET /status",
            "GET /metrics",
            "GET /nodes/client",
            "GET /view",
            "GET /recording",
            "POST /down",
            "POST /nodes/client/power-off",
            "GET /?token=wrong",
            "POST /down?token=" + access.token())) {
      assertThat(http(request, null).statusCode()).as(request).isEqualTo(401);
      assertThat(http(request, access.token() + "0").statusCode()).as(request).isEqualTo(401);
    }
    assertThat(http("GET /status", access.token()).statusCode()).isEqualTo(200);
    assertThat(status().nodes()).allMatch(Status.NodeState::on);
    assertThat(access.url()).startsWith("http://127.0.0.1:");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(accessFile())))
        .isEqualTo("rw-------");
  }

  @Test
  @Order(2)
  void badOrdersAreRefusedAndChangeNothing() {
    assertRefused("inject pause node=clint", "client");
    assertRefused("inject pause node=client at=0s", "is past");
    assertRefused("start get from=server to", "KEY=VALUE");
    assertRefused("clear 7", "no fault 7");
    assertRefused("power-on client", "on already");
    assertRefused("speed fast", "not a speed");
    assertRefused("exec client -- lnetctl net show --colour", "no flag --colour");
    assertRefused("exec clint -- lnetctl net show", "client");
    assertThat(status().faults()).isEmpty();
    assertThat(Console.run("up", folder.resolve("lab.yaml"), "--access", accessFile()).err())
        .contains("up already");
  }

  @Test
  @Order(3)
  void aViolationAppearsAsItHappens() {
    ctl("speed 0");
    BigDecimal paused = status().virtualSeconds();
    ctl("start get id=first from=server to=client at=+10s");
    ctl("start get id=second from=server to=client at=+140s");
    ctl("inject delay op=first packet=write arrive_at=+141s");
    ctl("inject delay op=second packet=write arrive_at=+142s");
    assertThat(status().virtualSeconds()).isEqualTo(paused);
    ctl("speed 600");
    up.awaitOutput("VIOLATION, corruption");
    Program.waitUntil("the status has it", () -> !status().violations().isEmpty());
    ctl("clear 0");
    ctl("clear 1");
  }

  @Test
  @Order(4)
  void aPartitionShowsEverywhereAndFailsOperations() throws Exception {
    ctl("speed 1");
    assertThat(ctl("inject partition between=[[server],[client]]")).contains("fault 2");
    ctl("start get id=cut-off from=server to=client");
    Program.waitUntil("the GET holds a key", () -> ctl("show server").contains("cut-off"));
    assertThat(ctl("show server")).contains("1@kfi", "endpoint 0");
    assertThat(ctl("status")).contains("active", "partition between server and client");
    assertThat(status().links()).hasSize(2).allMatch(Status.LinkState::cut);
    assertThat(http("GET /metrics", access.token()).body())
        .contains(
            "lnetlab_active_faults 1.0",
            "lnetlab_node_up{node=\"client\"} 1.0",
            "lnetlab_operations_total 4.0");
    assertThat(http("GET /view", access.token()).body())
        .contains(
            "&lt;b&gt;lab",
            "17@kfi",
            "partition between server and client",
            "server starts cut-off")
        .doesNotContain("<b>lab");
    ctl("speed 600");
    Program.waitUntil("the GET fails", () -> ctl("status").contains("cut-off fails"));
    ctl("clear 2");
    assertThat(status().links()).noneMatch(Status.LinkState::cut);
  }

  @Test
  @Order(5)
  void execPrintsAndExitsAsTheToolDoes() {
    assertThat(ctl("exec client -- lnetctl ping 17@kfi"))
        .startsWith("ping:\n- primary nid: 17@kfi\n");
    ctl("speed 0");
    assertRefused("exec client -- lnetctl ping 17@kfi", "takes virtual time");
    assertThat(ctl("exec client -- lnetctl set retry_count 5")).isEmpty();
    assertThat(ctl("exec client --json -- lnetctl global show")).contains("\"retry_count\": 5");
    Console refused = tryCtl("exec client -- lnetctl set transaction_timeout 1");
    assertThat(refused.exit()).isEqualTo(195);
    assertThat(refused.err()).contains("cannot configure transaction timeout");
    ctl("speed 600");
  }

  @Test
  @Order(6)
  void killingAnIdleNodeIsAPowerOff() {
    long killed = kill(1);
    assertRefused("show client", "is off");
    assertRefused("exec client -- lnetctl net show", "is off");
    ctl("power-on client");
    assertThat(status().nodes().get(1).pid()).isNotNull().isNotEqualTo(killed);
    // Virtual time stood still while the new JVM started.
    up.awaitOutput("behind the wall clock");
  }

  @Test
  @Order(7)
  void killingANodeInMidWindowIsAPowerOff() throws Exception {
    ctl("speed 1");
    ctl("inject delay packet=write probability=0.2 by=35us");
    ctl("start get id=load from=server to=client count=100000 concurrency=4");
    long before = status().count(Counter.SUCCEEDED);
    Program.waitUntil("the load flows", () -> status().count(Counter.SUCCEEDED) > before + 10);
    ctl("inject pause node=client until=+50us");
    freezeInMidWindow(0);
    kill(0);
    ctl("power-off client");
    assertThat(status().nodes()).noneMatch(Status.NodeState::on);
    assertThat(up.children()).as("only the fabric is left").hasSize(2);
    ctl("power-on server");
  }

  @Test
  @Order(8)
  void theRecordingReplaysToTheSameDigest() throws IOException {
    List<ProcessHandle> children = up.children();
    ctl("down");
    up.assertEndsWith(Exit.NOT_AS_EXPECTED);
    assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    assertThat(accessFile()).doesNotExist();

    Console.run(
        "run",
        folder.resolve("out/recording.yaml"),
        "--engine",
        "sim",
        "--out",
        folder.resolve("replay"));
    Result live = Program.resultIn(folder.resolve("out"));
    assertThat(live.count(Counter.REBOOTS)).isEqualTo(2);
    assertThat(Program.resultIn(folder.resolve("replay")).digest()).isEqualTo(live.digest());
    assertThat(Program.resultIn(folder.resolve("replay")).commands())
        .hasSize(4)
        .isEqualTo(live.commands());
  }

  /** A busy node that is stopped holds the window open, so virtual time stands while lag grows. */
  private static void freezeInMidWindow(int node) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -STOP " + status().nodes().get(node).pid())
                .start()
                .waitFor())
        .isZero();
    AtomicReference<Status> lastMove = new AtomicReference<>(status());
    Program.waitUntil(
        "virtual time stands",
        () -> {
          Status now = status();
          if (!now.virtualSeconds().equals(lastMove.get().virtualSeconds())) {
            lastMove.set(now);
          }
          return now.lagSeconds() > lastMove.get().lagSeconds() + 0.5;
        });
  }

  private static long kill(int node) {
    long pid = status().nodes().get(node).pid();
    up.children().stream()
        .filter(child -> child.pid() == pid)
        .findFirst()
        .orElseThrow()
        .destroyForcibly();
    Program.waitUntil("the node counts as off", () -> !status().nodes().get(node).on());
    return pid;
  }

  private static Path accessFile() {
    return folder.resolve("access.json");
  }

  private static Console tryCtl(String words) {
    return Console.run(
        Stream.concat(Stream.of("ctl", "--access", accessFile()), Stream.of(words.split(" ")))
            .toArray());
  }

  private static String ctl(String words) {
    Console answer = tryCtl(words);
    assertThat(answer.exit()).as(answer.err() + up.output()).isZero();
    return answer.out();
  }

  private static void assertRefused(String words, String reason) {
    Console answer = tryCtl(words);
    assertThat(answer.exit()).as(words).isEqualTo(Exit.BAD_INPUT);
    assertThat(answer.err()).contains(reason);
  }

  private static Status status() {
    try {
      return Json.MAPPER.readValue(ctl("status --json"), Status.class);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static HttpResponse<String> http(String line, @Nullable String token) throws Exception {
    String[] parts = line.split(" ");
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(access.url() + parts[1]))
            .method(parts[0], HttpRequest.BodyPublishers.noBody());
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
