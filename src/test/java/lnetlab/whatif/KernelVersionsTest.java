package lnetlab.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import lnetlab.api.Lnetlab;
import lnetlab.result.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelVersionsTest {
  private static final Lnetlab POOL =
      Lnetlab.parse(
          """
    nodes: {host: {nid: 3@kfi}, peer: {nid: 4@kfi}}
    processes:
      sender:
        node: host
        steps: [{map: pool, size: 4MiB, huge: true}, {register: pool}, {fork: idler}, {write: pool, value: 7}, {put: pool, to: peer}]
      idler: {steps: []}
    """);

  @ParameterizedTest
  @CsvSource({
    "4.18,true,false",
    "4.18,false,false",
    "5.9,false,true",
    "5.10,true,false",
    "5.11.22-generic,true,false",
    "5.12,true,true",
    "6.1,true,true"
  })
  void pinnedPagesAreCopiedSince59AndHugeOnesSince512(String kernel, String huge, boolean safe) {
    Result result =
        POOL.set("memory.kernel", kernel).set("processes.sender.steps.0.huge", huge).run();
    assertThat(result.isSafe()).isEqualTo(safe);
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void withNoKernelItSaysWhereItsVerdictHolds() {
    Lnetlab small = POOL.set("processes.sender.steps.0.huge", "false");
    assertThat(POOL.run().warnings())
        .singleElement()
        .asString()
        .contains("from Linux 5.12 on", "stale-dma");
    assertThat(small.run().warnings()).singleElement().asString().contains("from Linux 5.9 on");
    assertThat(small.set("memory.fork", "copy-pinned").run().warnings()).isEmpty();
  }
}
