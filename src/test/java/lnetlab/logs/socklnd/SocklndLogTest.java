package lnetlab.logs.socklnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.socklnd.SocklndFact;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

class SocklndLogTest {
  private static final Nid PEER = Nid.parse("10.0.0.2@tcp");

  @Test
  void eachFailureHasItsRealLine() {
    assertThat(
            Lab.linesOf(
                SocklndLog::new,
                new SocklndFact.ConnectFailed(0, PEER, -113, OpId.NONE),
                new SocklndFact.ConnectFailed(0, PEER, -111, OpId.NONE),
                new SocklndFact.BackingOff(0, 1, PEER),
                new SocklndFact.TimedOut(0, PEER, SocklndFact.Stall.SENDING, 1, 0, OpId.NONE),
                new SocklndFact.TimedOut(0, PEER, SocklndFact.Stall.RECEIVING, 1, 0, OpId.NONE),
                new SocklndFact.TimedOut(0, PEER, SocklndFact.Stall.ZERO_COPY, 1, 0, OpId.NONE),
                new SocklndFact.PartlyReceived(0, 1, PEER, 8, 3),
                new SocklndFact.Refused(0, PEER, SocklndFact.Refusal.REBOOTED)))
        .zipSatisfy(
            List.of(
                "Connection to 10.0.0.2@tcp at host 10.0.0.2 was unreachable: the network or that node may be down, or Lustre may be misconfigured.",
                "Connection to 10.0.0.2@tcp at host 10.0.0.2:988 was refused",
                "No usable routes to 12345-10.0.0.2@tcp",
                "Timeout sending data to 12345-10.0.0.2@tcp (10.0.0.2:988) the network or that node may be down.",
                "Timeout receiving from 12345-10.0.0.2@tcp",
                "Total 1 stale ZC_REQs for peer_ni 10.0.0.2@tcp",
                "Completing partial receive from 12345-10.0.0.2@tcp",
                "Not creating conn 12345-10.0.0.2@tcp type 1: peer_ni rebooted"),
            (line, start) -> assertThat(line).startsWith(start));
  }
}
