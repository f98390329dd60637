package lnetlab.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.history.Fact;
import lnetlab.nic.NicFact;
import lnetlab.time.Time;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the model against the tables that were recorded from the real driver. */
class StateTableTest {
  @ParameterizedTest
  @EnumSource(Release.class)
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
      boolean timerWasPending = tn.timerAt != Time.NEVER;
      boolean wasParsed = tn.message != null;
      bench.facts.clear();

      bench.take(tn, TnEvent.valueOf(row[1]), Integer.parseInt(row[2]));

      assertThat(
              List.of(
                  tn.freed ? "FREED" : tn.state.name(),
                  "" + tn.status,
                  tn.health.name(),
                  tn.peer().state.name(),
                  tn.peer().isDeleted() ? "1" : "0"))
          .as(what)
          .isEqualTo(List.of(row).subList(3, 8));
      // The model has no lnet_notify, and tells LNet once of a GET and its reply.
      assertThat(effects(bench, tn, timerWasPending, wasParsed))
          .as(what)
          .isEqualTo(
              Stream.of(row[8].split(","))
                  .filter(effect -> !effect.equals("-") && !effect.startsWith("lnet_notify"))
                  .distinct()
                  .toList());
    }
  }

  @ParameterizedTest
  @EnumSource(Release.class)
  void everyOtherPairIsAnLbug(Release release) throws IOException {
    List<String[]> rows = rows(release);
    for (TnState state : TnState.values()) {
      List<String[]> allowed = rows.stream().filter(row -> row[0].equals(state.name())).toList();
      for (TnEvent event : TnEvent.values()) {
        if (allowed.stream().noneMatch(row -> row[1].equals(event.name()))) {
          Bench bench = new Bench(release);
          Transaction tn = bench.reach(state, allowed.get(0)[9]);
          bench.take(tn, event, 0);
          assertThat(bench.facts)
              .last()
              .isEqualTo(new DriverFact.Lbug(tn.number, state, event, tn.op));
          assertThat(bench.lnd.isHalted()).isTrue();
        }
      }
    }
  }

  private static List<String> effects(
      Bench bench, Transaction tn, boolean timerWasPending, boolean wasParsed) {
    List<String> effects = new ArrayList<>();
    for (Fact fact : bench.facts) {
      if (fact instanceof NicFact.ReceivePosted) {
        effects.add("tagged_recv");
      } else if (fact instanceof NicFact.CancelRequested) {
        effects.add("cancel_tagged_recv");
      } else if (fact instanceof NicFact.PacketPosted posted) {
        effects.add(
            switch (posted.packet()) {
              case WRITE -> "write";
              case READ -> "read";
              case TAGGED_SEND -> "tagged_send(" + posted.status() + ")";
              default ->
                  "send:"
                      + Stream.of(MessageType.values())
                          .filter(type -> type.packet() == posted.packet())
                          .findFirst()
                          .orElseThrow();
            });
      } else if (fact instanceof DriverFact.Entered entered
          && entered.state() == TnState.WAIT_TIMEOUT_COMP) {
        effects.add("timer_not_pending");
      }
    }
    if (timerWasPending != (tn.timerAt != Time.NEVER)) {
      effects.add(timerWasPending ? "timer_cancelled" : "arm_timeout");
    }
    if (!wasParsed && tn.message != null) {
      effects.add("lnet_parse");
    }
    bench.finalized.forEach(status -> effects.add("lnet_finalize(" + status + ")"));
    return effects;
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
