package lnetlab.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Time;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.RecordingPorts;
import lnetlab.lnd.RecordingPorts.Asked;
import lnetlab.net.Packet;
import lnetlab.release.Release;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the model against the tables that were recorded from the real driver. */
class StateTableTest {
  static List<Release> releases() {
    return Kfilnd.RELEASES;
  }

  @ParameterizedTest
  @MethodSource("releases")
  void everyRecordedRowHolds(Release release) throws IOException {
    List<String[]> rows = rows(release);
    assertThat(rows).hasSizeGreaterThan(130);
    for (String[] row : rows) {
      Bench bench = new Bench(release);
      Transaction tn = bench.reach(TnState.valueOf(row[0]), row[9]);
      String what = release + " " + String.join(" ", row);
      assertThat(tn.state + " " + tn.status + " " + tn.health)
          .as(what)
          .isEqualTo(row[0] + " " + row[10] + " " + row[11]);
      List<Fact> earlier = facts(bench);
      bench.asked.clear();
      bench.take(TnEvent.valueOf(row[1]), Integer.parseInt(row[2]));
      List<Fact> all = Stream.concat(earlier.stream(), facts(bench).stream()).toList();

      assertThat(
              List.of(
                  bench.isFreed() ? "FREED" : tn.state.name(),
                  "" + tn.status,
                  tn.health.name(),
                  peerState(all),
                  isDeleted(all) ? "1" : "0"))
          .as(what)
          .isEqualTo(List.of(row).subList(3, 8));
      // The model tells LNet once of a GET and its reply.
      assertThat(bench.asked.stream().map(StateTableTest::spell).filter(Objects::nonNull))
          .as(what)
          .isEqualTo(
              Stream.of(row[8].split(","))
                  .filter(effect -> !effect.equals("-") && !effect.startsWith("lnet_notify"))
                  .distinct()
                  .toList());
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void everyOtherPairIsAnLbug(Release release) throws IOException {
    List<String[]> rows = rows(release);
    for (TnState state : TnState.values()) {
      List<String[]> allowed = rows.stream().filter(row -> row[0].equals(state.name())).toList();
      for (TnEvent event : TnEvent.values()) {
        if (allowed.stream().noneMatch(row -> row[1].equals(event.name()))) {
          Bench bench = new Bench(release);
          Transaction tn = bench.reach(state, allowed.get(0)[9]);
          assertThatThrownBy(() -> bench.take(event, 0)).isInstanceOf(RecordingPorts.Halted.class);
          assertThat(bench.asked)
              .endsWith(
                  new Asked(
                      "halt", List.of(new KfilndFact.Lbug(0, tn.number, state, event, tn.op))));
        }
      }
    }
  }

  private static List<Fact> facts(Bench bench) {
    return bench.asked.stream()
        .filter(call -> call.method().equals("note"))
        .map(call -> (Fact) call.first())
        .toList();
  }

  private static String peerState(List<Fact> facts) {
    return facts.stream()
        .flatMap(
            fact ->
                fact instanceof KfilndFact.PeerChanged change
                    ? Stream.of(change.state().name())
                    : Stream.empty())
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  private static boolean isDeleted(List<Fact> facts) {
    return facts.stream().anyMatch(KfilndFact.PeerDeleted.class::isInstance);
  }

  /** A call as the tables name it, or null if they leave it out. */
  private static String spell(Asked call) {
    return switch (call.method()) {
      case "post" -> spell((Packet) call.first());
      case "setTimer" ->
          call.first().equals(0)
              ? null
              : call.arguments().get(1).equals(Time.NEVER) ? "timer_cancelled" : "arm_timeout";
      case "note" ->
          call.first() instanceof KfilndFact.Entered entered
                  && entered.state() == TnState.WAIT_TIMEOUT_COMP
              ? "timer_not_pending"
              : null;
      case "sent" -> "lnet_finalize(" + call.arguments().get(1) + ")";
      case "received" ->
          ((LnetMessage) call.first()).buffer() == null
              ? null
              : "lnet_finalize(" + call.arguments().get(1) + ")";
      case "arrived" -> "lnet_parse";
      case "postReceive" -> "tagged_recv";
      case "cancel" -> "cancel_tagged_recv";
      default -> null;
    };
  }

  private static String spell(Packet packet) {
    return switch ((KfilndPacket) packet.kind()) {
      case WRITE -> "write";
      case READ -> "read";
      case TAGGED_SEND -> "tagged_send(" + packet.status() + ")";
      default -> "send:" + ((WireMessage) packet.message()).type();
    };
  }

  private static List<String[]> rows(Release release) throws IOException {
    try (InputStream in =
        StateTableTest.class.getResourceAsStream("/transitions/" + release + ".tsv")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .skip(1)
          .map(line -> line.split("\t"))
          .toList();
    }
  }
}
