package lnetlab.node.actor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.testkit.typed.javadsl.ActorTestKit;
import akka.actor.testkit.typed.javadsl.BehaviorTestKit;
import akka.actor.testkit.typed.javadsl.TestInbox;
import akka.actor.testkit.typed.javadsl.TestProbe;
import akka.actor.typed.ActorRef;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Directory;
import lnetlab.core.address.Nid;
import lnetlab.core.state.State;
import lnetlab.core.time.Action;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.fabric.wire.RecordCodec;
import lnetlab.fabric.wire.Window;
import lnetlab.host.NodeMessage;
import lnetlab.host.NodePlan;
import lnetlab.host.Software;
import lnetlab.host.WindowedNode;
import lnetlab.kernel.Durable;
import lnetlab.kernel.FailLoc;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.PartPort;
import lnetlab.lnd.Ports;
import lnetlab.lnd.RecordingPorts;
import lnetlab.lnd.Tunables;
import lnetlab.net.Link;
import lnetlab.net.Links;
import lnetlab.release.Build;
import lnetlab.release.Release;
import lnetlab.rpc.FilePlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Each actor holds its own part, and answers each call with the calls that the part made. */
class NodeActorsTest {
  private static final ActorTestKit KIT = ActorTestKit.create();
  private static final Directory DIRECTORY =
      Directory.of(List.of(List.of(Nid.parse("1@kfi")), List.of(Nid.parse("2@kfi"))));
  private static final WindowedNode.Moment MOMENT =
      new WindowedNode.Moment(0, 1, 0, false, true, FailLoc.UNSET);

  private final TestInbox<NodeActor.Command> node = TestInbox.create();

  interface Counting extends PartPort {
    void count();

    @OneWay
    void countQuietly();
  }

  /** A part that counts its calls, and reports a count as a timer. */
  private static final class Counter implements Counting, State {
    private final Ports ports;
    private long seen;

    Counter(Ports ports) {
      this.ports = ports;
    }

    @Override
    public void count() {
      ports.node().setTimer(0, ++seen);
    }

    @Override
    public void countQuietly() {
      seen++;
    }
  }

  @AfterAll
  static void stop() {
    KIT.shutdownTestKit();
  }

  private static Call call(String method) throws NoSuchMethodException {
    return new Call(
        new Call.Callee(Call.Kind.TRANSACTION, 0, 0, 7), Counting.class.getMethod(method), null);
  }

  private List<Object> counts() {
    return node.getAllReceived().stream()
        .map(answer -> ((NodeActor.Answer) answer).calls().get(0).arguments()[1])
        .toList();
  }

  @Test
  void aTransactionsActorKeepsItsRecordUntilItsNumberIsUsedAgain() throws Exception {
    BehaviorTestKit<TransactionActor.Command> actor =
        BehaviorTestKit.create(TransactionActor.create(0, node.getRef()));

    actor.run(new TransactionActor.Take(Counter::new, call("count"), MOMENT));
    actor.run(new TransactionActor.Take(null, call("count"), MOMENT));
    actor.run(new TransactionActor.Take(Counter::new, call("count"), MOMENT));

    assertThat(counts()).containsExactly(1L, 2L, 1L);
  }

  @Test
  void anEndpointAnswersAllButOneWayCalls() throws Exception {
    BehaviorTestKit<EndpointActor.Command> actor =
        BehaviorTestKit.create(EndpointActor.create(0, Counter::new, node.getRef()));

    actor.run(new EndpointActor.Take(call("countQuietly"), MOMENT));
    actor.run(new EndpointActor.Take(call("count"), MOMENT));

    assertThat(counts()).containsExactly(2L);
  }

  @Test
  void anEndpointStartsItsTransactionsActorsAndFailsTheNodeIfOneIsLost() throws Exception {
    BehaviorTestKit<EndpointActor.Command> actor =
        BehaviorTestKit.create(EndpointActor.create(0, Counter::new, node.getRef()));

    actor.run(new EndpointActor.Spawn(call("count").callee()));
    assertThat(((NodeActor.Spawned) node.receiveMessage()).actor().path().name())
        .isEqualTo("transaction-7");

    actor.run(new EndpointActor.TransactionLost(7));
    node.expectMessage(new NodeActor.Broken("the actor of transaction 7 stopped"));
  }

  @Test
  void anUnknownEventIsAnError() {
    WindowedNode window = new WindowedNode(ni -> new RecordingPorts());
    Event strange = Event.onNode(0, 0, 0, Hold.NONE, new Action() {});

    assertThatThrownBy(
            () ->
                window.run(
                    new Window.Work(
                        1,
                        List.of(
                            new NodeMessage.Boot(
                                planOfOneGet(),
                                0,
                                0,
                                Durable.Saved.NOTHING,
                                NamedTimes.EMPTY,
                                true)),
                        List.of(strange))))
        .hasMessageContaining("no event like");
  }

  /** With no fabric, the hello is never answered, and the GET's futile replays go to sleep. */
  @Test
  void eachActorOfANodeSaysWhatItHoldsAndThatChangesNothing() {
    TestProbe<NodeActor.Reply> replies = KIT.createTestProbe();
    ActorRef<NodeActor.Command> actor = KIT.spawn(NodeActor.create(replies.getRef()));
    BiFunction<Long, NodeMessage, Window.Worked> window =
        (end, instruction) -> {
          actor.tell(
              new NodeActor.RunWindow(new Window.Work(end, List.of(instruction), List.of())));
          return replies.expectMessageClass(NodeActor.Done.class, Duration.ofSeconds(60)).worked();
        };
    Window.Worked first =
        window.apply(
            Time.SECOND,
            new NodeMessage.Boot(
                planOfOneGet(), 0, 0, Durable.Saved.NOTHING, NamedTimes.of(0), true));
    Window.Worked second = window.apply(0L, new NodeMessage.Inspect());

    assertThat(first.transits()).hasSize(1);
    assertThat(first.next()).isGreaterThan(2 * Time.SECOND).isEqualTo(second.next());
    DriverView view = ((NodeMessage.Report) RecordCodec.decode(second.report())).view();
    assertThat(view.peers()).extracting(DriverView.PeerView::state).containsExactly("NEW");
    assertThat(view.keys().get(0).keys()).containsExactly(1);
    assertThat(view.transactions())
        .extracting(DriverView.TransactionView::state)
        .containsExactly("IDLE", "IMM_SEND");
  }

  private static NodePlan planOfOneGet() {
    StreamPlan get =
        new StreamPlan(
            0,
            OpKind.GET,
            1,
            0,
            0,
            0,
            1,
            0,
            1,
            1 << 20,
            1 << 20,
            0,
            StreamPlan.Addressing.USUAL,
            null);
    return new NodePlan(
        0,
        1,
        DIRECTORY,
        new Software(Build.of(Release.DEFAULT), Tunables.UNSET, Time.HOUR),
        1,
        new Links(Link.DEFAULT, List.of()),
        0,
        0,
        Payload.SYMBOLIC,
        FilePlan.NONE,
        List.of(),
        List.of(get),
        List.of(),
        null,
        null,
        List.of());
  }
}
