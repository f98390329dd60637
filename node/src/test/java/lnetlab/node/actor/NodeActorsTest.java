package lnetlab.node.actor;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.Effect;
import akka.actor.testkit.typed.javadsl.ActorTestKit;
import akka.actor.testkit.typed.javadsl.BehaviorTestKit;
import akka.actor.testkit.typed.javadsl.TestInbox;
import akka.actor.testkit.typed.javadsl.TestProbe;
import akka.actor.typed.ActorRef;
import akka.actor.typed.PostStop;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import lnetlab.app.files.FileSettings;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Directory;
import lnetlab.core.address.Nid;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.fabric.wire.RecordCodec;
import lnetlab.fabric.wire.Window;
import lnetlab.host.NodeMessage;
import lnetlab.host.NodePlan;
import lnetlab.host.Software;
import lnetlab.kernel.FailLoc;
import lnetlab.lnd.Build;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Effects;
import lnetlab.lnd.EndpointPart;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnd.Release;
import lnetlab.lnd.TransactionPart;
import lnetlab.lnd.Tunables;
import lnetlab.net.Link;
import lnetlab.net.Links;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Each actor holds its own part, and passes the step to whoever has its next effect. */
class NodeActorsTest {
  private static final ActorTestKit KIT = ActorTestKit.create();
  private static final Directory DIRECTORY =
      Directory.of(List.of(List.of(Nid.parse("1@kfi")), List.of(Nid.parse("2@kfi"))));
  private static final Step EMPTY =
      new Step(new Effects.View(0, 1, 0, false, FailLoc.UNSET), null, null);

  private final TestInbox<NodeActor.Command> node = TestInbox.create();
  private final TestInbox<InterfaceActor.Command> driver = TestInbox.create();

  /** A transaction that counts its events, and reports each count as a timer. */
  private record Count() implements TransactionPart.Opening {
    @Override
    public TransactionPart open() {
      int[] seen = {0};
      return (event, out) -> out.setTimer(0, ++seen[0]);
    }
  }

  /** An endpoint that hands an event to its transaction 7. */
  private record Hand(TransactionPart.Event event) implements EndpointPart.Opening {
    @Override
    public EndpointPart open() {
      return (hand, out) -> out.toTransaction(0, 7, ((Hand) hand).event());
    }
  }

  @AfterAll
  static void stop() {
    KIT.shutdownTestKit();
  }

  @Test
  void aTransactionsActorKeepsItsRecordBetweenEvents() {
    TestInbox<EndpointActor.Command> endpoint = TestInbox.create();
    BehaviorTestKit<TransactionActor.Command> actor =
        BehaviorTestKit.create(
            TransactionActor.create(
                7, new Route(0, 0, node.getRef(), driver.getRef(), endpoint.getRef())));
    actor.run(new TransactionActor.Take(new Count(), EMPTY));
    actor.run(new TransactionActor.Take(new Count(), EMPTY));
    assertThat(node.getAllReceived())
        .extracting(command -> ((NodeActor.Continue) command).step().forNode().event())
        .containsExactly(new NodeEvent.SetTimer(0, 1), new NodeEvent.SetTimer(0, 2));

    actor.signal(PostStop.instance());
    endpoint.expectMessage(new EndpointActor.TransactionLost(7));
  }

  @Test
  void anEndpointStartsAndEndsItsTransactionsAndFailsTheNodeIfOneIsLost() {
    BehaviorTestKit<EndpointActor.Command> actor =
        BehaviorTestKit.create(EndpointActor.create(0, 0, node.getRef(), driver.getRef()));
    actor.run(new EndpointActor.Take(new Hand(new Count()), EMPTY));
    String child = actor.expectEffectClass(Effect.Spawned.class).childName();
    assertThat(node.hasMessages()).isFalse();

    actor.run(new EndpointActor.Take(new Hand(new TransactionPart.Close()), EMPTY));
    assertThat(actor.<TransactionActor.Command>childInbox(child).getAllReceived())
        .containsExactly(
            new TransactionActor.Take(new Count(), EMPTY), TransactionActor.Close.INSTANCE);
    node.expectMessage(new NodeActor.Continue(EMPTY));

    actor.run(new EndpointActor.TransactionLost(3));
    node.expectMessage(
        new NodeActor.Broken("the actor of transaction 3 stopped while the transaction was live"));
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
            Time.SECOND, new NodeMessage.Boot(planOfOneGet(), 0, 0, new long[0], NamedTimes.of(0)));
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
            0, OpKind.GET, 1, 0, 1, 0, 1, 1 << 20, 1 << 20, 0, StreamPlan.Addressing.USUAL, null);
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
        FileSettings.DEFAULT,
        List.of(),
        List.of(get),
        List.of(),
        null,
        null,
        List.of());
  }
}
