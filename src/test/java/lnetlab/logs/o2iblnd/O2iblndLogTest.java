package lnetlab.logs.o2iblnd;

import static org.assertj.core.api.Assertions.assertThat;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.o2iblnd.O2iblndFact;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

class O2iblndLogTest {
  private static final Nid PEER = Nid.parse("10.0.0.2@o2ib");

  @Test
  void eachFailureHasItsRealLine() {
    assertThat(
            Lab.linesOf(
                O2iblndLog::new,
                new O2iblndFact.PutRefused(0, 1, PEER, OpId.NONE),
                new O2iblndFact.ConnectFailed(
                    0, PEER, O2iblndFact.Failure.NO_LISTENER, 0, OpId.NONE),
                new O2iblndFact.WaitedTooLong(0, 1, PEER, 3, OpId.NONE),
                new O2iblndFact.Refused(0, PEER, false, true, 8),
                new O2iblndFact.Raced(0, PEER, true),
                new O2iblndFact.TimedOut(0, 1, PEER, true, 0, false, 2, 52, 0, 0, 7, OpId.NONE),
                new O2iblndFact.QueuePairFailed(0, PEER),
                new O2iblndFact.Stale(0, PEER, 1, 2)))
        .containsExactly(
            "PUT_NACK from 10.0.0.2@o2ib",
            "10.0.0.2@o2ib rejected: no listener at 987",
            "Timed out tx for 10.0.0.2@o2ib: 3 seconds",
            "10.0.0.2@o2ib: reconnect (conn race), 12, 12, msg_size: 4096, queue_depth: 8/8, max_frags: 257/257",
            "Conn race 10.0.0.2@o2ib: unresolved after 20 attempts, letting lower NID win",
            "Timed out tx: tx_queue, 2 seconds",
            "Timed out RDMA with 10.0.0.2@o2ib (52): c: 0, oc: 0, rc: 7",
            "Tx -> 10.0.0.2@o2ib cookie 0x0 sending 1 waiting 0: failed 12",
            "Conn stale 10.0.0.2@o2ib version 12/12 incarnation 1/2");
  }
}
