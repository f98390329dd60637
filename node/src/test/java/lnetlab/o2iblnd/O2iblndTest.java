package lnetlab.o2iblnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Header;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.connected.Rig;
import lnetlab.net.Side;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import org.junit.jupiter.api.Test;

class O2iblndTest {
  private static final int MIB = 1 << 20;

  private final Rig rig = new Rig(new O2iblnd(), 0);
  private final Rig.End a = rig.a;
  private final Rig.End b = rig.b;

  @Test
  void onlyWhatIsTooLargeForAnImmediateMessageMovesByKey() {
    a.put(b, 3_976);
    a.put(b, 3_977);
    a.get(b, 3_977);
    rig.run(1);
    assertThat(a.sent)
        .containsExactlyInAnyOrder("1=0/OK", "2=0/OK", "3=0/OK")
        .hasSameElementsAs(b.received);
    assertThat(List.of(a.landed, b.landed)).containsExactly(List.of(3), List.of(2));
  }

  @Test
  void withNoMatchAPutSucceedsAndAGetCarriesTheError() {
    b.matching = false;
    a.put(b, MIB);
    a.get(b, MIB);
    rig.run(1);
    assertThat(a.sent).containsExactly("1=0/OK", "2=-61/REMOTE_ERROR");
    assertThat(a.log).hasAtLeastOneElementOfType(O2iblndFact.PutRefused.class);
    assertThat(a.leftovers()).isZero();
  }

  @Test
  void noAddressAndNoListenerAreTheNetworksFault() {
    b.take(Lnd::shutDown);
    a.put(b, 1);
    a.send(Header.Type.PUT, rig.nid(9), 1, null);
    rig.run(6);
    assertThat(a.sent).containsExactly("1=-113/NETWORK_TIMEOUT", "2=-113/NETWORK_TIMEOUT");
    assertThat(a.reportedDown).containsExactly(b.nid, rig.nid(9));
    assertThat(a.noted(O2iblndFact.ConnectFailed.class))
        .anyMatch(failed -> failed.failure() == O2iblndFact.Failure.NO_LISTENER);
  }

  @Test
  void anInterfaceThatShutsDownUnderARequestRejectsIt() {
    a.put(b, 1);
    rig.runFor(10 * Time.MICROSECOND);
    b.take(Lnd::shutDown);
    rig.run(1);
    assertThat(a.sent).containsExactly("1=-111/REMOTE_DROPPED");
  }

  @Test
  void anUnansweredRequestIsDroppedLocallyAfterAQuarterOfTheTimeout() {
    rig.delay(O2iblndPacket.HELLO_REQUEST, 100);
    rig.run(5);
    a.put(b, 1);
    rig.run(200);
    assertThat(a.sent).containsExactly("1=-100/LOCAL_DROPPED");
    assertThat(a.sentAt).isBetween(17_500 * Time.MILLISECOND, 29_500 * Time.MILLISECOND);
  }

  @Test
  void aMessageWaitsOnlySoLongForRequestsThatAreRefused() {
    b.setTimeout(1_000);
    rig.faults =
        (packet, stage) ->
            packet.kind() == O2iblndPacket.HELLO_REQUEST && stage == Stage.WIRE
                ? new Strike.Delay(
                    Hold.lasting((packet.from().node() == 0 ? 5 : 500) * Time.SECOND))
                : null;
    a.put(b, 1);
    b.put(a, 1);
    rig.run(40);
    assertThat(a.sent).containsExactly("1=-110/NETWORK_TIMEOUT");
    assertThat(a.sentAt).isBetween(22_500 * Time.MILLISECOND, 34_500 * Time.MILLISECOND);
    assertThat(a.log).hasAtLeastOneElementOfType(O2iblndFact.WaitedTooLong.class);
  }

  @Test
  void theWinnerOfARaceGivesWayAfterTwentyRefusals() {
    rig.faults =
        (packet, stage) ->
            packet.kind() == O2iblndPacket.HELLO_REQUEST && packet.from().node() == 1
                ? new Strike.Delay(Hold.lasting(Time.MINUTE))
                : null;
    a.put(b, 1);
    b.put(a, 1);
    rig.run(200);
    assertThat(List.of(a.sent, b.sent)).containsExactly(List.of("1=0/OK"), List.of("2=0/OK"));
    assertThat(a.noted(O2iblndFact.Refused.class))
        .filteredOn(each -> each.retried() && !each.stale())
        .hasSize(20);
    assertThat(b.noted(O2iblndFact.Raced.class)).anyMatch(O2iblndFact.Raced::gaveWay);
  }

  @Test
  void creditsAreOwedOnlyOnceLnetHasTakenTheMessagesAndReturnInNoops() {
    rig.connect();
    b.holding = true;
    IntStream.range(0, 12).forEach(i -> a.put(b, 1));
    rig.run(1);
    assertThat(b.arrived).as("one credit of eight is still owed").hasSize(7);
    assertThat(rig.posted(O2iblndPacket.NOOP)).isZero();
    b.release();
    rig.run(1);
    assertThat(b.arrived).hasSize(12);
    assertThat(rig.posted(O2iblndPacket.NOOP)).as("one for each four").isEqualTo(3);
  }

  /** Leaves message 2 awaiting its answer, 3 to 8 posted, and 9 queued. */
  private void stall() {
    rig.connect();
    b.holding = true;
    a.get(b, MIB);
    rig.run(1);
    rig.cut();
    IntStream.range(0, 7).forEach(i -> a.put(b, 1));
  }

  @Test
  void aTimeoutFailsEachMessageByHowFarItHadCome() {
    stall();
    rig.run(70);
    assertThat(a.sent)
        .hasSize(8)
        .filteredOn(each -> !each.endsWith("=-5/REMOTE_DROPPED"))
        .containsExactly("2=-103/REMOTE_TIMEOUT", "9=-103/LOCAL_TIMEOUT");
    assertThat(a.sentAt).isBetween(51 * Time.SECOND, 63 * Time.SECOND);
    assertThat(a.noted(O2iblndFact.TimedOut.class))
        .anyMatch(each -> each.credits() == 0 && each.owed() == 0 && each.reserved() == 7);
    assertThat(a.reportedDown).containsExactly(b.nid);
  }

  @Test
  void anyOtherCloseBlamesNobodyForAMissingAnswer() {
    stall();
    a.take(lnd -> lnd.reset(0, Side.EVERYWHERE));
    assertThat(a.sent)
        .hasSize(8)
        .filteredOn(each -> !each.endsWith("=-5/REMOTE_DROPPED"))
        .containsExactly("2=-103/OK", "9=-103/LOCAL_ERROR");
  }

  @Test
  void aPostedMessageCanArriveAndStillFail() {
    a.setTimeout(1_000);
    rig.connect();
    rig.faults = (packet, stage) -> stage == Stage.ACK ? Rig.LOSS : null;
    a.put(b, 1);
    rig.run(200);
    assertThat(a.sent).containsExactly("2=-5/REMOTE_DROPPED");
    assertThat(b.received).containsExactly("2=0/OK");
    assertThat(a.log).hasAtLeastOneElementOfType(O2iblndFact.QueuePairFailed.class);
  }

  @Test
  void aLateWriteLandsNowhereAndItsDoneMessageNeverOvertakesIt() {
    rig.delay(O2iblndPacket.WRITE, 100);
    a.get(b, MIB);
    rig.run(200);
    assertThat(a.sent).containsExactly("1=-103/REMOTE_TIMEOUT");
    assertThat(b.received).containsExactly("1=-5/REMOTE_DROPPED");
    assertThat(a.landed).isEmpty();
  }

  @Test
  void aPutThatLnetTakesAfterTheCloseIsAborted() {
    b.holding = true;
    a.put(b, MIB);
    rig.run(70);
    b.release();
    assertThat(b.received).containsExactly("1=-103/OK");
    assertThat(b.reportedDown).as("a disconnect is no error").isEmpty();
  }

  @Test
  void aNewIncarnationClosesTheOldConnectionAndTheConnectIsRetried() {
    rig.connect();
    b.reboot();
    a.put(b, 1);
    rig.run(5);
    b.put(a, 1);
    rig.runFor(Time.MILLISECOND);
    assertThat(List.of(a.sent, b.sent))
        .containsExactly(List.of("2=-5/REMOTE_DROPPED"), List.of("3=0/OK"));
    assertThat(a.log).hasAtLeastOneElementOfType(O2iblndFact.Stale.class);
  }

  @Test
  void aDropRuleFailsItsMessageAndClosesTheConnection() {
    a.send(Header.Type.PUT, b.nid, 1, Health.LOCAL_DROPPED);
    a.put(b, 1);
    rig.run(1);
    assertThat(a.sent).containsExactly("1=-22/LOCAL_DROPPED", "2=-103/LOCAL_ERROR");
    assertThat(b.arrived).isEmpty();
  }
}
