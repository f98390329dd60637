package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import lnetlab.io.BadInput;
import lnetlab.lnd.Header;
import lnetlab.lnet.LnetFact;
import lnetlab.memory.MemoryFact;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Regions, transfers and file I/O that are larger than one message. */
class LargeTransfersTest {
  private static Lab program(String settings, String steps, String child) {
    return Lab.of(
        "memory: {%s}\nprocesses:\n  p: {node: server, steps: [%s]}\n".formatted(settings, steps)
            + (child == null ? "" : "  child: {steps: [" + child + "]}\n"));
  }

  private static void assertAllRight(Result result) {
    assertThat(result.violations()).isEmpty();
    assertThat(result.operations())
        .isNotEmpty()
        .allMatch(op -> op.status() == 0 && op.data() == SinkData.RIGHT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s@kfi", "10.0.0.%s@o2ib", "10.0.0.%s@tcp"})
  void aLargeFileRequestMovesItsBulkInMessages(String nid) {
    Lab.Run run =
        Lab.of(
                """
                payload: bytes
                files: {checksums: true}
                nodes: {server: {nids: [%s]}, client: {nids: [%s]}}
                workload:
                  - {id: w, op: write, from: client, to: server, file: f, size: 4097KiB}
                  - {id: r, at: 1s, op: read, from: client, to: server, file: f, size: 4097KiB}
                """
                    .formatted(nid.formatted(1), nid.formatted(2)))
            .run();
    assertAllRight(run.result());
    assertThat(run.result().count(Counter.RESENDS)).isZero();
    assertThat(run.facts(LnetFact.Delivered.class))
        .map(delivered -> delivered.envelope().header())
        .filteredOn(
            header ->
                header.portal() == 8
                    && header.type() != Header.Type.REPLY
                    && header.type() != Header.Type.ACK)
        .map(Header::size)
        .containsExactlyInAnyOrder(
            1 << 20, 1 << 20, 1 << 20, 1 << 20, 1024, 1 << 20, 1 << 20, 1 << 20, 1 << 20, 1024);
  }

  @Test
  void aRequestThatLosesOneMessageIsSentAgainWhole() {
    Result result =
        Lab.of(
                """
                workload: [{id: w, op: write, from: client, to: server, size: 64MiB}]
                faults: [{kind: drop, op: w, packet: write, count: 1}]
                """)
            .result();
    assertAllRight(result);
    // The first resend finds its original still waiting for that message, and is dropped.
    assertThat(result.count(Counter.RESENDS)).isEqualTo(2);
  }

  @Test
  void aRegionGoesToAPeerAndToAFileAndComesBack() {
    Lab.Run run =
        program(
                "dma: pin",
                "{map: a, size: 100B}, {map: b, size: 64MiB, beside: a}, {write: b}, {put: b, to: client}, {get: b, from: client},"
                    + " {put: b, to: client, file: f, block: 3}, {get: b, from: client, file: f, block: 3}, {read: b}",
                null)
            .set("files.checksums=true")
            .run();
    assertAllRight(run.result());
    assertThat(run.facts(MemoryFact.DeviceAccessed.class)).hasSize(4 * 64);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{put: b, to: client}",
        "{get: b, from: client}",
        "{put: b, to: client, file: f}",
        "{get: b, from: client, file: f}"
      })
  void oneStalePageSpoilsTheWholeTransfer(String transfer) {
    Result result =
        program(
                "fork: legacy",
                "{map: b, size: 8MiB}, {register: b}, {discard: b, page: 300}, {write: b, page: 300}, "
                    + transfer,
                null)
            .result();
    assertThat(result.operations().get(0).data()).isEqualTo(SinkData.WRONG);
    assertThat(result.violations().get(0).message())
        .contains(
            "first in message 2 of 8: pages 256-299, 301-511: p F1, F3, NIC F1, F3; page 300 (stale)");
  }

  @Test
  void aRefusedFileWriteStoresNothing() {
    Result result =
        program(
                "dma: odp",
                "{map: b}, {register: b}, {unmap: b}, {put: b, to: client, file: f}",
                null)
            .result();
    assertThat(result.violations()).isEmpty();
    assertThat(result.operations())
        .singleElement()
        .matches(op -> op.status() == -14 && op.data() == SinkData.UNTOUCHED);
  }

  @Test
  void theLargestRegionCostsOnlyThePagesThatAreNamed() {
    Lab.Run run =
        program(
                "fork: legacy",
                "{map: b, size: 64GiB}, {write: b}, {register: b}, {fork: child}, {write: b, page: 16777215}, {migrate: b}, {read: b}",
                "{write: b}, {discard: b, page: 7}, {read: b}")
            .run();
    assertThat(run.result().isSafe()).isTrue();
    assertThat(run.history()).hasSizeLessThan(150);
  }

  @Test
  void hugePagesWidenWhatDontforkTakes() {
    String steps =
        "{map: b, size: 8KiB%s}, {map: n, size: 8B, beside: b}, {register: b}%s, {fork: child}";
    assertThat(program("mapping: dontfork", steps.formatted("", ""), "{read: n}").result().kinds())
        .isEmpty();
    assertThat(
            program("mapping: dontfork", steps.formatted(", huge: true", ""), "{read: n}")
                .result()
                .kinds())
        .containsExactly(ViolationKind.SEGFAULT);
    assertThat(
            program(
                    "mapping: dontfork",
                    steps.formatted(", huge: true", ", {deregister: b}"),
                    "{read: n}")
                .result()
                .kinds())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {map: b, size: 65GiB}, {write: b, page: 300}|'65GiB' is more than a region holds; use at most 64GiB
          {map: b, size: 65MiB}, {put: b, to: client}|one transfer moves at most 64MiB
          {map: b, size: 4MiB, huge: true}, {migrate: b, page: 2}|use 0 to 1
          {map: a}, {map: b, reuse: a}, {unmap: a}|'a' is still mapped
          {map: a}, {unmap: a}, {map: b, reuse: c}|unknown region 'c'
          {map: a}, {unmap: a}, {map: b, reuse: a, huge: true}|it has the 'huge' and the 'mapping' of 'a'
          {map: a}, {unmap: a}, {map: a, reuse: a, size: 8KiB}|stays as it was
          exec, {map: a, reuse: a}|an address of its own
          {map: a}, {map: b, beside: a, huge: true}|leave out 'huge'
          {map: a}, {put: a, to: client, block: 1}|only a file has blocks
          """)
  void aBadProgramGetsOneClearMessage(String steps, String message) {
    assertThatThrownBy(() -> program("", steps, null))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("\n");
  }

  @Test
  void aPlainMessageStillHoldsOneMebibyte() {
    assertThatThrownBy(() -> Lab.of("workload: [{op: put, from: client, to: server, size: 2MiB}]"))
        .hasMessageContaining("more than an LNet message holds");
    assertThatThrownBy(
            () -> Lab.of("workload: [{op: write, from: client, to: server, size: 65MiB}]"))
        .hasMessageContaining("use at most 64MiB");
  }
}
