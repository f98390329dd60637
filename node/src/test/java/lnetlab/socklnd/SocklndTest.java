package lnetlab.socklnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Header;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.connected.Rig;
import org.junit.jupiter.api.Test;

class SocklndTest {
  private static final int MIB = 1 << 20;

  private final Rig rig = new Rig(new Socklnd(), 0);
  private final Rig.End a = rig.a;
  private final Rig.End b = rig.b;

  @Test
  void aConnectToNobodyFailsAfterThreeSecondsAndTheBackOffDoubles() {
    List<Integer> refusedFor = new ArrayList<>();
    a.send(Header.Type.PUT, rig.nid(9), 1, null);
    rig.runFor(3_500 * Time.MILLISECOND);
    assertThat(a.sent).containsExactly("1=-113/REMOTE_DROPPED");
    assertThat(a.sentAt / Time.SECOND).isEqualTo(3);
    assertThat(a.reportedDown).containsExactly(rig.nid(9));
    for (int round = 0; round < 8; round++) {
      int seconds = 0;
      a.send(Header.Type.PUT, rig.nid(9), 1, null);
      for (; a.sent.contains(rig.messages() + "=-5/REMOTE_ERROR"); seconds++) {
        rig.run(1);
        a.send(Header.Type.PUT, rig.nid(9), 1, null);
      }
      refusedFor.add(seconds);
      rig.runFor(3_001 * Time.MILLISECOND);
    }
    assertThat(refusedFor).containsExactly(1, 2, 4, 8, 16, 32, 60, 60);
    assertThat(a.noted(SocklndFact.ConnectFailed.class))
        .anyMatch(failed -> failed.status() == -113);
    assertThat(a.log).hasAtLeastOneElementOfType(SocklndFact.BackingOff.class);
  }

  @Test
  void anInterfaceThatIsShutDownRefusesAndComesBackAsANewIncarnation() {
    b.take(Lnd::shutDown);
    a.put(b, 1);
    rig.run(2);
    b.take(Lnd::start);
    a.put(b, 1);
    rig.run(1);
    assertThat(a.sent).containsExactly("1=-111/REMOTE_DROPPED", "2=0/OK");
    assertThat(a.noted(SocklndFact.ConnectFailed.class))
        .anyMatch(failed -> failed.status() == -111);
    assertThat(a.noted(SocklndFact.Connected.class)).anyMatch(up -> up.incarnation() == 2);
  }

  @Test
  void withNoConnectionWithinTheTimeoutItIsTheNetworksFault() {
    rig.delay(SocklndPacket.HELLO_RESPONSE, 100);
    a.put(b, 1);
    rig.run(200);
    assertThat(a.sent).containsExactly("1=-110/NETWORK_TIMEOUT");
    assertThat(a.sentAt).isEqualTo(50 * Time.SECOND);
  }

  @Test
  void aTimeoutLosesASmallSendInSilenceAndFailsZeroCopyAndUnsentOnes() {
    rig.connect();
    rig.cut();
    a.put(b, 16_383);
    a.put(b, 16_384);
    IntStream.range(0, 5).forEach(i -> a.put(b, MIB));
    assertThat(a.sent).containsExactly("2=0/OK");
    rig.run(100);
    assertThat(rig.posted(SocklndPacket.IMMEDIATE))
        .as("the last finds the buffer full")
        .isEqualTo(7);
    assertThat(a.sent.subList(1, 7)).allMatch(each -> each.endsWith("=-5/LOCAL_ERROR"));
    assertThat(a.sentAt).isBetween(51 * Time.SECOND, 63 * Time.SECOND);
    assertThat(a.reportedDown).containsExactly(b.nid);
    assertThat(a.noted(SocklndFact.TimedOut.class))
        .anyMatch(each -> each.stall() == SocklndFact.Stall.SENDING);
  }

  @Test
  void whenTcpGivesUpFirstTheWriteUnderWayIsARemoteTimeout() {
    a.setTimeout(2_000);
    rig.connect();
    rig.cut();
    IntStream.range(0, 6).forEach(i -> a.put(b, MIB));
    rig.run(1_000);
    assertThat(a.sent)
        .hasSize(6)
        .filteredOn(each -> !each.endsWith("=-5/LOCAL_ERROR"))
        .containsExactly("6=-5/REMOTE_TIMEOUT");
  }

  @Test
  void aCutThatHealsInTimeLosesNothing() {
    rig.connect();
    rig.cut();
    a.put(b, MIB);
    rig.run(20);
    rig.heal();
    rig.run(10);
    assertThat(a.sent).isEqualTo(b.received).containsExactly("2=0/OK");
  }

  @Test
  void aReceiverThatWaitsStopsReadingThatConnectionAndInTheEndClosesInMidMessage() {
    a.setTimeout(500);
    rig.connect();
    b.holding = true;
    a.put(b, 928);
    a.put(b, 928);
    a.put(b, 927);
    rig.run(1);
    assertThat(b.arrived).as("only the control connection overtakes").containsExactly(2, 4);
    rig.run(70);
    b.release();
    assertThat(b.received).containsExactly("2=-5/REMOTE_ERROR", "4=-5/REMOTE_ERROR");
    assertThat(b.noted(SocklndFact.TimedOut.class))
        .anyMatch(each -> each.stall() == SocklndFact.Stall.RECEIVING);
    assertThat(b.log).hasAtLeastOneElementOfType(SocklndFact.PartlyReceived.class);
  }

  @Test
  void aZeroCopySendWaitsUntilThePeerHasTakenIt() {
    b.setTimeout(500);
    rig.connect();
    b.holding = true;
    a.put(b, MIB);
    rig.run(20);
    assertThat(a.sent).isEmpty();
    b.release();
    rig.run(1);
    b.holding = true;
    a.put(b, MIB);
    rig.run(70);
    assertThat(a.sent).containsExactly("2=0/OK", "3=-5/LOCAL_ERROR");
    assertThat(a.noted(SocklndFact.TimedOut.class))
        .anyMatch(each -> each.stall() == SocklndFact.Stall.ZERO_COPY && each.amount() == 1);
  }

  @Test
  void aRebootedPeerResetsTheConnectionAndThatWriteIsLost() {
    rig.connect();
    b.reboot();
    a.put(b, 1);
    rig.run(1);
    a.put(b, 1);
    rig.run(1);
    assertThat(a.sent).containsExactly("2=0/OK", "3=0/OK");
    assertThat(b.arrived).containsExactly(3);
  }

  @Test
  void aNewIncarnationClosesTheOldConnectionsAndGetsInAtItsNextTry() {
    rig.connect();
    b.reboot();
    b.put(a, 1);
    rig.run(2);
    assertThat(a.arrived).containsExactly(2);
    assertThat(b.sentAt / Time.SECOND).isEqualTo(2);
    assertThat(a.noted(SocklndFact.Refused.class))
        .anyMatch(each -> each.why() == SocklndFact.Refusal.REBOOTED);
    assertThat(a.reportedDown).isEmpty();
  }

  @Test
  void aDropRuleFailsItsMessageAndKeepsTheConnection() {
    a.send(Header.Type.GET, b.nid, 1, Health.REMOTE_DROPPED);
    a.put(b, 1);
    rig.run(1);
    assertThat(a.sent).containsExactly("1=-5/REMOTE_DROPPED", "2=0/OK");
    assertThat(b.arrived).containsExactly(2);
  }
}
