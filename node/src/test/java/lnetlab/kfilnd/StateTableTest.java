package lnetlab.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Time;
import lnetlab.lnd.NicCommand;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnd.Release;
import lnetlab.lnd.TaggedReceive;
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
      bench.effects.clear();
      bench.take(TnEvent.valueOf(row[1]), Integer.parseInt(row[2]));
      List<Fact> all = Stream.concat(earlier.stream(), facts(bench).stream()).toList();

      assertThat(
              List.of(
                  bench.freed ? "FREED" : tn.state.name(),
                  "" + tn.status,
                  tn.health.name(),
                  peerState(all),
                  isDeleted(all) ? "1" : "0"))
          .as(what)
          .isEqualTo(List.of(row).subList(3, 8));
      // The model tells LNet once of a GET and its reply.
      assertThat(bench.effects.stream().map(StateTableTest::spell).filter(Objects::nonNull))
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
          bench.take(event, 0);
          assertThat(bench.effects)
              .endsWith(
                  new NodeEvent.Note(new KfilndFact.Lbug(0, tn.number, state, event, tn.op)),
                  new NodeEvent.Halt());
        }
      }
    }
  }

  private static List<Fact> facts(Bench bench) {
    return bench.effects.stream()
        .flatMap(
            effect ->
                effect instanceof NodeEvent.Note note ? Stream.of(note.fact()) : Stream.empty())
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

  /** An effect as the tables name it, or null if they leave it out. */
  private static String spell(NodeEvent effect) {
    if (effect instanceof NicCommand.Post post) {
      return switch ((KfilndPacket) post.packet().kind()) {
        case WRITE -> "write";
        case READ -> "read";
        case TAGGED_SEND -> "tagged_send(" + post.packet().status() + ")";
        default -> "send:" + ((WireMessage) post.packet().message()).type();
      };
    } else if (effect instanceof NodeEvent.SetTimer timer && timer.key() > 0) {
      return timer.time() == Time.NEVER ? "timer_cancelled" : "arm_timeout";
    } else if (effect instanceof NodeEvent.Note note
        && note.fact() instanceof KfilndFact.Entered entered) {
      return entered.state() == TnState.WAIT_TIMEOUT_COMP ? "timer_not_pending" : null;
    } else if (effect instanceof NodeEvent.Sent sent) {
      return "lnet_finalize(" + sent.status() + ")";
    } else if (effect instanceof NodeEvent.Received received) {
      return received.message().buffer() == null
          ? null
          : "lnet_finalize(" + received.status() + ")";
    } else if (effect instanceof NodeEvent.Arrived) {
      return "lnet_parse";
    }
    return effect instanceof TaggedReceive
        ? "tagged_recv"
        : effect instanceof NicCommand.Cancel ? "cancel_tagged_recv" : null;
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
