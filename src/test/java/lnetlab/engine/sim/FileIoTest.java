package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.io.Progress;
import lnetlab.output.ExplainedRun;
import lnetlab.release.Release;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.result.Verdict;
import lnetlab.rpc.FileFact;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Lab;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of the RPC layer that the recordings do not reach. */
class FileIoTest {
  private static final String SITE =
      """
    nodes: {c: {nids: [10.0.1.1@o2ib], count: 3}, oss: {nids: [10.0.1.11@o2ib]}, partner: {nids: [10.0.1.12@o2ib]}}
    """;

  private static final String CUT =
      SITE
          + """
    workload: [{id: save, op: write, from: c-0, to: oss, count: 40, every: 10s}]
    faults: [{kind: partition, between: [[c-0], [oss]], at: 55s, until: %ds}]
    """;

  private static List<String> statesOf(Result result, String client) {
    return result.imports().stream()
        .filter(each -> each.client().equals(client))
        .flatMap(each -> each.history().stream())
        .map(Result.ImportChange::state)
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "2.17.0, 140, ",
    "2.17.0, 400, 155",
    "2.16.0, 190, ",
    "2.16.0, 400, 205",
    "2.15.8, 260, ",
    "2.15.8, 400, 285"
  })
  void eachReleaseWaitsItsOwnTimeBeforeItEvicts(
      String release, int until, @Nullable Integer evictedAt) {
    Result result = Lab.of(CUT.formatted(until)).on(Release.of(release)).result();
    assertThat(result.evictions())
        .map(each -> each.at().intValue())
        .isEqualTo(Stream.ofNullable(evictedAt).toList());
    assertThat(result.totals().failed() > 0).isEqualTo(evictedAt != null);
    assertThat(result.violations()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"2.17.0, 16", "2.15.8, 7"})
  void aLostReplyCostsOneDeadline(String release, int seconds) {
    Result result =
        Lab.of(
                SITE
                    + """
    workload: [{id: save, at: 2s, op: write, from: c-0, to: oss}]
    commands:
      - {at: 1s, node: c-0, run: lctl net_drop_add -s *@o2ib -d *@o2ib -m PUT -p 4 -r 1}
      - {at: 3s, node: c-0, run: lctl net_drop_del -a}
    """)
            .on(Release.of(release))
            .result();
    assertThat(result.operation("save").seconds().intValue()).isEqualTo(seconds);
  }

  @Test
  void aCutOffClientIsEvictedAndTheSettingThatIsNamedSparesIt() {
    Lab lab = new Lab(Scenario.load(Path.of("test/resources/faults/client-cut-off.yaml")));
    Result.Eviction eviction =
        ExplainedRun.of(lab.run().outcome(), Progress.NONE).result().evictions().get(0);

    assertThat(List.of(eviction.client(), eviction.server(), eviction.cause()))
        .containsExactly("cn", "oss", "ping");
    assertThat(eviction.since().intValue()).isEqualTo(10);
    assertThat(lab.result().impact()).isEqualTo(Impact.FAILED);
    Result spared = lab.set(eviction.preventedBy()).result();
    assertThat(spared.evictions()).isEmpty();
    assertThat(spared.totals().succeeded()).isEqualTo(30);
  }

  @Test
  void dirtyDataIsTheCostOfAnEvictionAndNoViolation() {
    Result result = Lab.file("files/eviction").result();
    assertThat(result.evictions()).map(Result.Eviction::discardedBytes).containsExactly(1L << 20);
    assertThat(result.verdict()).isEqualTo(Verdict.SAFE);
  }

  @Test
  void noMoreRequestsAreInFlightThanTheLimit() {
    String burst =
        SITE
            + "files: {disk_delay: 1s, max_rpcs_in_flight: %d}\nworkload: [{op: write, from: c-0, to: oss, count: 8, concurrency: 8}]";
    assertThat(Stream.of(2, 8))
        .map(limit -> Lab.of(burst.formatted(limit)).result().latency().max().intValue())
        .containsExactly(4, 1);
  }

  @Test
  void aWriterWaitsOnlyOnceItHasUsedUpItsDirtyLimit() {
    String writes =
        SITE
            + "files: {disk_delay: 2s, max_dirty_mb: %d}\nworkload: [{op: write, from: c-0, to: oss, count: 3, mode: buffered}]";
    assertThat(Stream.of(2, 3))
        .map(limit -> Lab.of(writes.formatted(limit)).result().latency().max().intValue())
        .containsExactly(2, 0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{kind: power-off, node: oss, at: 3s}",
        "{kind: power-off, node: oss, at: 3s, until: 10s}"
      })
  void replayBringsBackWhatWasNotOnDisk(String fault) {
    Lab.Run run =
        Lab.of(
                SITE
                    + """
    workload:
      - {id: old, at: 1s, op: write, from: c-0, to: oss, failover: partner, file: f, size: 4MiB, mode: buffered}
      - {id: new, at: 2s, op: write, from: c-0, to: oss, file: f, size: 4MiB, mode: buffered}
      - {id: check, at: 200s, op: read, from: c-1, to: oss, file: f, size: 4MiB}
    faults: [%s]
    """
                        .formatted(fault))
            .run();

    assertThat(statesOf(run.result(), "c-0"))
        .containsSubsequence("DISCONN", "REPLAY", "REPLAY_LOCKS", "REPLAY_WAIT", "RECOVER", "FULL");
    assertThat(run.facts(FileFact.BlockRead.class))
        .map(read -> run.outcome().scenario().ops().name(read.owner()))
        .containsExactly("new");
    assertThat(run.result().evictions()).isEmpty();
    assertThat(run.result().violations()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, 150", "false, 300"})
  void anAbsentClientStallsEveryoneForTheWholeWindow(boolean imperative, int window) {
    Lab.Run run =
        Lab.file("files/failover-absent-client")
            .set("files.imperative_recovery=" + imperative, "workload.3.at=600s")
            .run();
    assertThat(run.facts(RpcFact.RecoveryEnded.class))
        .map(RpcFact.RecoveryEnded::seconds)
        .containsExactly(window);
    assertThat(run.result().evictions())
        .extracting(Result.Eviction::client, Result.Eviction::cause)
        .containsExactly(tuple("client-2", "recovery"));
  }

  @Test
  void aClientThatMissesTheRecoveryLosesWhatWasNotOnDisk() {
    Result result =
        Lab.of(
                SITE
                    + """
    workload:
      - {at: 1s, op: write, from: [c-0, c-1], to: oss, size: 4MiB, mode: buffered}
    faults:
      - {kind: power-off, node: oss, at: 3s, until: 10s}
      - {kind: partition, between: [[c-0], [oss]], at: 3s, until: 300s}
    """)
            .result();
    assertThat(result.evictions())
        .extracting(
            Result.Eviction::client, Result.Eviction::cause, Result.Eviction::discardedBytes)
        .containsExactly(tuple("c-0", "recovery", 4L << 20));
  }

  @Test
  void parametersAreSetAndShownByTheirRealNames() {
    Result result =
        Lab.of(
                SITE
                    + """
    files: {timeout: 40}
    workload: [{op: write, from: c-0, to: oss}]
    commands:
      - {at: 1s, node: c-0, run: lctl set_param osc.*.max_rpcs_in_flight=32 at_min=15}
      - {at: 2s, node: c-0, run: lctl get_param -n timeout at_min osc.*.max_rpcs_in_flight}
      - {at: 60s, node: c-0, run: lctl get_param -n osc.*.state}
    """)
            .result();
    assertThat(result.commands().get(1).output()).isEqualTo("40\n15\n32\n");
    assertThat(result.commands().get(2).output())
        .asString()
        .startsWith("current_state: IDLE\n")
        .contains(" - [ 1700000021, IDLE ]");
  }

  /**
   * Whatever faults chaos draws, all of which end, nothing that was acknowledged is lost and every
   * job ends.
   */
  @ParameterizedTest
  @ValueSource(strings = {"o2ib", "tcp"})
  void noDrawnFaultsHarmDataOrLeaveAJobWaiting(String net) {
    Lab lab =
        Lab.of(Lab.file("search/file-io").scenario().document().toYaml().replace("o2ib", net));
    for (int seed = 1; seed <= Integer.getInteger("seeds", 40); seed++) {
      assertThat(lab.set("seed=" + seed).result().violations()).as("seed " + seed).isEmpty();
    }
  }
}
