package lnetlab.engine.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import lnetlab.engine.cluster.ArteryProxy.Frame;
import lnetlab.engine.cluster.ArteryProxy.Rule;
import lnetlab.engine.run.ResultCollector;
import lnetlab.fabric.wire.JvmControl;
import lnetlab.fabric.wire.Window;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Progress;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Whole runs, with a proxy on every TCP connection that mistreats its frames. */
@Timeout(120)
@Tag("slow")
class BadNetworkTest {
  private static final Duration LONG = Duration.ofSeconds(60);
  private static final Duration SHORT = Duration.ofSeconds(4);

  /** Many losses and chunks, without a second's wait for each or megabytes to fill them. */
  private static final String QUICK_AND_SMALL =
      """
      akka.reliable-delivery {
        producer-controller { chunk-large-messages = 200, durable-queue.resend-first-interval = 50ms }
        consumer-controller { resend-interval-min = 50ms, resend-interval-max = 50ms }
      }
      """;

  private static final Lab REBOOT =
      Lab.of(
          """
          fabric: {members: 2}
          workload: [{op: get, from: server, to: client, count: 3, every: 100s}]
          faults: [{kind: power-off, node: client, at: 150s, until: 160s}]
          """);
  private static final Lab ENDLESS =
      Lab.of(
          """
          fabric: {members: 2}
          workload: [{op: get, from: server, to: client, count: 100000000}]
          """);

  @Test
  void aRunSurvivesAResetThatSwallowsEachKindOfMessage() {
    List<Class<?>> kinds =
        List.of(
            JvmControl.Welcome.class,
            JvmControl.FabricSetup.class,
            Window.Grant.class,
            Window.Worked.class,
            Window.Handover.class,
            Window.Closed.class);
    Set<Class<?>> swallowed = ConcurrentHashMap.newKeySet();
    AtomicInteger works = new AtomicInteger();
    Rule rule =
        frame -> {
          // A connection's first message has a timer of its own, so a later one is lost too.
          if (kinds.stream().anyMatch(kind -> holds(frame, kind) && swallowed.add(kind))
              || (holds(frame, Window.Work.class) && works.incrementAndGet() == 10)) {
            throw new ArteryProxy.Reset();
          }
          return List.of(frame);
        };

    assertThat(digestOf(REBOOT, LONG, "", () -> rule)).isEqualTo(REBOOT.result().digest());
    assertThat(swallowed).containsExactlyInAnyOrderElementsOf(kinds);
    assertThat(works).hasValueGreaterThan(10);
  }

  @Test
  void lostDoubledAndReorderedFramesChangeNothing() {
    AtomicInteger frames = new AtomicInteger();
    Supplier<Rule> rules =
        () -> {
          List<Frame> held = new ArrayList<>();
          return frame -> {
            // Artery's and the cluster's own frames are repeated too slowly for a test.
            if (!frame.mentions("/user/transport/")) {
              return List.of(frame);
            }
            int number = frames.incrementAndGet();
            if (number % 13 == 0) {
              return List.of();
            } else if (number % 11 == 0) {
              held.add(frame);
              return List.of();
            }
            List<Frame> passed = new ArrayList<>(List.of(frame));
            passed.addAll(held);
            held.clear();
            if (number % 7 == 0) {
              passed.add(frame);
            }
            return passed;
          };
        };

    assertThat(digestOf(REBOOT, LONG, QUICK_AND_SMALL, rules)).isEqualTo(REBOOT.result().digest());
    assertThat(frames).hasValueGreaterThan(500);
  }

  @Test
  void aNodeThatReachesTheConductorButNotItsMemberFailsTheRun() {
    assertThatThrownBy(() -> digestOf(ENDLESS, SHORT, "", deadFrom(Window.Worked.class)))
        .isInstanceOf(EmulatorFailure.class)
        .hasMessageMatching("node \\w+ failed: its JVM has been silent towards fabric-.*");
  }

  @Test
  void membersWhoseHeartbeatsPassButNotTheirMessagesFailTheRun() {
    assertThatThrownBy(() -> digestOf(ENDLESS, SHORT, "", deadFrom(Window.Handover.class)))
        .isInstanceOf(EmulatorFailure.class)
        .hasMessageMatching("fabric-. failed: its JVM has been silent towards fabric-.*");
  }

  /** The windows go on, so only the cluster's failure detector and its downing can end this run. */
  @Test
  void theClusterDownsMembersThatStayUnreachable() {
    AtomicBoolean running = new AtomicBoolean();
    Rule rule =
        frame -> {
          if (holds(frame, Window.Handover.class)) {
            running.set(true);
          }
          return running.get() && frame.mentions("/system/cluster") ? List.of() : List.of(frame);
        };

    assertThatThrownBy(() -> digestOf(ENDLESS, SHORT, "", () -> rule))
        .isInstanceOf(EmulatorFailure.class)
        .hasMessageMatching("fabric-. failed: its JVM has been silent towards fabric-.*");
  }

  /** A connection stays open, but swallows everything from the first message of this kind on. */
  private static Supplier<Rule> deadFrom(Class<?> kind) {
    return () -> {
      AtomicBoolean dead = new AtomicBoolean();
      return frame -> {
        if (holds(frame, kind)) {
          dead.set(true);
        }
        return dead.get() ? List.of() : List.of(frame);
      };
    };
  }

  /** The codec writes a name after its length, which tells Work from Worked. */
  private static boolean holds(Frame frame, Class<?> kind) {
    return frame.mentions((char) (2 * kind.getName().length()) + kind.getName());
  }

  private static String digestOf(Lab lab, Duration patience, String tuning, Supplier<Rule> rules) {
    try (ProxiedLauncher launcher = new ProxiedLauncher(patience, tuning, rules);
        ClusterJvms jvms =
            new ClusterJvms(lab.scenario(), launcher, launcher.behindProxy(), patience)) {
      Conductor conductor =
          new Conductor(lab.scenario(), jvms, new ResultCollector(lab.scenario(), List.of()));
      conductor.assemble(Progress.NONE);
      return conductor.runToEnd(Progress.NONE).result().digest();
    }
  }
}
