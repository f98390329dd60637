package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;

import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.Payload;
import lnetlab.core.address.OpId;
import lnetlab.net.Content;
import lnetlab.nic.NicFact;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

class LnetTest {
  @Test
  void aRequestWithNoResponseTimesOutAfter150Seconds() {
    Lab.Run run =
        Lab.of(
                """
        workload:
          - {id: get, op: get, from: server, to: client, size: 3996B, match: false}
          - {id: bulk, op: get, from: server, to: client, size: 3997B, match: false}
          - {id: acked, op: put, from: server, to: client, ack: true}
          - {id: unacked, op: put, from: server, to: client, ack: true, match: false}
        """)
            .run();
    assertThat(run.ends())
        .isEqualTo("get=-110/untouched bulk=-61/untouched acked=0/right unacked=-110/untouched");
    assertThat(run.timesOf(OpFact.OpEnded.class)).endsWith("150s", "150s");
  }

  @Test
  void buffersMatchByPortalBitsAndSizeUntilTheyAreUsedUp() {
    assertThat(
            Lab.of(
                    """
        nodes:
          server: {nid: 17@kfi}
          client: {nid: 1@kfi, buffers: [{portal: 3, match_bits: 0x10, ignore_bits: 0xF, size: 64KiB, uses: 1}]}
        workload:
          - {id: portal, at: 1, op: get, from: server, to: client, portal: 4, match_bits: 0x10, size: 8KiB}
          - {id: bits, at: 2, op: get, from: server, to: client, portal: 3, match_bits: 0x20, size: 8KiB}
          - {id: large, at: 3, op: get, from: server, to: client, portal: 3, match_bits: 0x10}
          - {id: fits, at: 4, op: get, from: server, to: client, portal: 3, match_bits: 0x1F, size: 8KiB}
          - {id: spent, at: 5, op: get, from: server, to: client, portal: 3, match_bits: 0x10, size: 8KiB}
        """)
                .run()
                .ends())
        .isEqualTo(
            "portal=-61/untouched bits=-61/untouched large=-61/untouched fits=0/right spent=-61/untouched");
  }

  @Test
  void aLateWriteCannotMatchOnAnotherEndpoint() {
    assertThat(
            Lab.file("lu-16214-stale-peers")
                .set("nodes.server.endpoints=2", "workload.second.endpoint=1")
                .result()
                .isSafe())
        .isTrue();
  }

  @Test
  void aFileClientThatTimesOutMakesTheServersGetFailWithEnodata() {
    Lab.Run run =
        Lab.of(
                """
        files: {at_max: 5s}
        workload: [{id: save, op: write, from: client, to: server}]
        faults: [{kind: delay, packet: get-request, count: 1, by: 20s}]
                """)
            .run();
    assertThat(run.facts(NicFact.ReceiveMatched.class))
        .extracting(NicFact.ReceiveMatched::status)
        .containsExactly(-61, 0);
    assertThat(run.ends()).isEqualTo("save=0/right");
  }

  @Test
  void damagedBytesAreNobodysData() {
    Content content = Payload.BYTES.contentOf(new OpId(1, 2), 5000, null);
    assertThat(Payload.BYTES.ownerOf(content)).isEqualTo(new OpId(1, 2));
    content.bytes()[4999] ^= 1;
    assertThat(Payload.BYTES.ownerOf(content)).isEqualTo(OpId.NONE);
  }
}
