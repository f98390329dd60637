package lnetlab.lnd.connected;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.Dice;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Driver;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Header;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.Outage;
import lnetlab.net.PacketFact;
import lnetlab.net.PacketKind;
import lnetlab.net.Side;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every driver with connections promises to LNet. */
class ContractTest {
  static List<Driver> drivers() {
    return Drivers.all().stream().filter(ConnectedDriver.class::isInstance).toList();
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void messagesArriveOnceAndInOrderThroughLossDelayAndJitter(Driver driver) {
    Rig rig = new Rig(driver, 50 * Time.MICROSECOND);
    Dice dice = new Dice(1);
    rig.faults = (packet, stage) -> mischief(dice, stage, 0.1, Time.MILLISECOND);
    for (int i = 0; i < 60; i++) {
      rig.a.put(rig.b, i % 2 == 0 ? 2_000 : 100_000);
    }
    rig.run(600);
    assertThat(rig.b.arrived).isEqualTo(IntStream.rangeClosed(1, 60).boxed().toList());
    assertThat(rig.a.sent).hasSize(60).allMatch(each -> each.endsWith("=0/OK"));
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void aSendThatLnetMakesWhenAnotherEndsOvertakesNothingAndHasItsTimeout(Driver driver) {
    Rig rig = new Rig(driver, 0);
    rig.a.followUps = 1;
    rig.a.put(rig.b, 100);
    rig.a.put(rig.b, 100);
    rig.run(1);
    assertThat(rig.b.arrived).containsExactly(1, 2, 3);
    rig.faults = (packet, stage) -> new Strike.Delay(Hold.lasting(1_000 * Time.SECOND));
    rig.a.put(rig.b, 1 << 20);
    rig.a.followUps = 1;
    rig.run(200);
    assertThat(rig.a.sent).hasSize(5);
  }

  private static @Nullable Strike mischief(Dice dice, Stage stage, double chance, long longest) {
    if (!dice.chance(chance)) {
      return null;
    }
    return stage != Stage.RECEIVE && dice.chance(0.5)
        ? Rig.LOSS
        : new Strike.Delay(Hold.lasting(dice.between(1, longest)));
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void everySendAndReceiveEndsOnceWhateverHappensAndTheEndsThenTalkAgain(Driver driver) {
    for (long seed = 0; seed < Long.getLong("driver.seeds", 100); seed++) {
      Dice dice = new Dice(seed);
      Rig rig = new Rig(driver, dice.below(2) * 30 * Time.MICROSECOND);
      for (int step = 0; step < 60; step++) {
        act(rig, dice);
        rig.runFor(
            dice.pick(
                List.of(
                    0L,
                    0L,
                    12 * Time.MICROSECOND,
                    Time.MILLISECOND,
                    2 * Time.SECOND,
                    30 * Time.SECOND)));
      }
      rig.heal();
      for (Rig.End end : List.of(rig.a, rig.b)) {
        end.matching = true;
        end.followUps = 0;
        end.take(Lnd::start);
        end.release();
      }
      rig.run(1_000);
      assertThat(rig.isIdle()).as("seed %d", seed).isTrue();
      assertThat(numbers(Stream.concat(rig.a.sent.stream(), rig.b.sent.stream())))
          .as("seed %d", seed)
          .isEqualTo(IntStream.rangeClosed(1, rig.messages()).boxed().toList());
      for (Rig.End end : List.of(rig.a, rig.b)) {
        assertThat(numbers(end.received.stream()))
            .as("seed %d", seed)
            .doesNotHaveDuplicates()
            .containsExactlyInAnyOrderElementsOf(end.arrived);
        assertThat(end.leftovers()).as("seed %d", seed).isZero();
      }
      // The first may be lost on a connection that only this end still has.
      rig.a.put(rig.b, 1);
      rig.run(200);
      rig.a.put(rig.b, 1);
      rig.run(5);
      assertThat(rig.b.arrived).as("seed %d", seed).contains(rig.messages());
    }
  }

  private static List<Integer> numbers(Stream<String> ends) {
    return ends.map(each -> Integer.valueOf(each.substring(0, each.indexOf('='))))
        .sorted()
        .toList();
  }

  private static void act(Rig rig, Dice dice) {
    Rig.End end = dice.pick(List.of(rig.a, rig.b));
    Rig.End other = end.equals(rig.a) ? rig.b : rig.a;
    int size = dice.pick(List.of(0, 100, 5_000, 1 << 20));
    switch (dice.below(24)) {
      case 0 -> rig.cut();
      case 1, 2 -> rig.heal();
      case 3, 4 ->
          rig.faults =
              (packet, stage) ->
                  mischief(
                      dice, stage, 0.2, dice.pick(List.of(Time.MILLISECOND, 100 * Time.SECOND)));
      case 5 -> end.holding = true;
      case 6 -> end.release();
      case 7 -> end.take(Lnd::shutDown);
      case 8, 9, 10 -> end.take(Lnd::start);
      case 11 -> end.take(lnd -> lnd.reset(0, Side.EVERYWHERE));
      case 12 -> end.take(lnd -> lnd.suspect(new Outage(new int[0])));
      case 13 -> end.matching = !end.matching;
      case 14 -> end.setTimeout(1 + dice.below(60));
      case 15 ->
          end.send(
              Header.Type.PUT,
              dice.pick(List.of(other.nid, rig.nid(9))),
              size,
              Health.LOCAL_TIMEOUT);
      case 16 -> end.put(end, 100);
      case 17 -> end.followUps = 3;
      case 18, 19 -> end.get(other, size);
      default ->
          IntStream.range(0, dice.pick(List.of(1, 1, 12))).forEach(i -> end.put(other, size));
    }
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void anInterfaceCanSendToItself(Driver driver) {
    Rig rig = new Rig(driver, 0);
    rig.a.put(rig.a, 100);
    rig.a.put(rig.a, 1 << 20);
    rig.run(1);
    assertThat(rig.a.sent).isEqualTo(rig.a.received).containsExactly("1=0/OK", "2=0/OK");
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void whenBothConnectAtOnceTheHigherNidWinsAndNothingIsLost(Driver driver) {
    Rig rig = new Rig(driver, 0);
    rig.a.put(rig.b, 100);
    rig.b.put(rig.a, 100);
    rig.runFor(Time.MILLISECOND);
    assertThat(List.of(rig.a.received, rig.b.received))
        .containsExactly(List.of("2=0/OK"), List.of("1=0/OK"));
    assertThat(rig.b.log).anyMatch(fact -> fact.toString().matches("(?i).*race.*"));
    assertThat(rig.a.log).noneMatch(fact -> fact.toString().matches("(?i).*race.*"));
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void aLateRequestFromTheLoserLeavesTheConnectionAlone(Driver driver) {
    Rig rig = new Rig(driver, 0);
    rig.faults =
        (packet, stage) ->
            packet.kind().purpose() == PacketKind.Purpose.GREETING
                    && packet.from().node() == 0
                    && stage == Stage.WIRE
                ? new Strike.Delay(Hold.lasting(Time.SECOND))
                : null;
    rig.a.put(rig.b, 100);
    rig.b.put(rig.a, 100);
    rig.run(5);
    rig.a.put(rig.b, 100);
    rig.runFor(Time.MILLISECOND);
    assertThat(rig.b.arrived).containsExactly(1, 3);
    assertThat(rig.facts)
        .noneMatch(
            fact ->
                fact instanceof DriverFact.Countable own
                    && own.counted() == DriverFact.Counted.PEER_DELETED);
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void anEndThatClosedUnheardConnectsAgain(Driver driver) {
    for (boolean connectorCloses : List.of(true, false)) {
      Rig rig = new Rig(driver, 0);
      rig.connect();
      Rig.End closer = connectorCloses ? rig.a : rig.b;
      Rig.End other = connectorCloses ? rig.b : rig.a;
      closer.take(lnd -> lnd.reset(7, Side.EVERYWHERE));
      closer.put(other, 100);
      rig.run(3);
      assertThat(rig.facts).containsOnlyOnce(new FaultFired(7, OpId.NONE));
      assertThat(other.arrived).containsExactly(2);
    }
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void nothingOfAClosedConnectionIsSentAgainOrDelivered(Driver driver) {
    Rig rig = new Rig(driver, 0);
    rig.connect();
    rig.cut();
    rig.a.put(rig.b, 100);
    rig.run(70);
    rig.faults =
        (packet, stage) ->
            stage == Stage.WIRE && packet.size() > 0
                ? new Strike.Delay(Hold.lasting(10 * Time.SECOND))
                : null;
    rig.a.put(rig.b, 100);
    rig.run(5);
    assertThat(rig.facts)
        .anyMatch(fact -> fact instanceof PacketFact.PacketStruck struck && !struck.dropped());
    rig.b.take(lnd -> lnd.reset(0, Side.EVERYWHERE));
    rig.run(200);
    assertThat(rig.b.arrived).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void anIdleConnectionHasNoEventsUntilAnOutageAndThenFindsADeadPeer(Driver driver) {
    Rig rig = new Rig(driver, 0);
    rig.connect();
    rig.run(100);
    assertThat(rig.isIdle()).isTrue();
    rig.a.take(lnd -> lnd.suspect(new Outage(new int[] {1})));
    rig.run(300);
    assertThat(rig.isIdle()).isTrue();
    assertThat(rig.a.reportedDown).isEmpty();
    rig.cut();
    rig.a.take(lnd -> lnd.suspect(new Outage(new int[] {1})));
    rig.run(300);
    assertThat(rig.a.reportedDown).containsExactly(rig.b.nid);
  }
}
