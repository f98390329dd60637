package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import lnetlab.app.lnetctl.Answer;
import lnetlab.check.Digest;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Detail;
import lnetlab.core.history.Fact;
import lnetlab.core.history.HistoryEntry;
import lnetlab.io.Progress;
import lnetlab.kernel.HostFact;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.lnet.PathStatus;
import lnetlab.memory.PageValues;
import lnetlab.release.Release;
import lnetlab.rpc.ClientId;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeterminismTest {
  @Property(tries = 150, seed = "17271")
  void aHealthyFabricIsSafeOnEveryReleaseAndNothingLeaks(@ForAll long seed) {
    for (Release release : Lab.releases()) {
      Lab.Run run = Generated.healthy(seed).on(release).run();
      assertThat(run.result().violations()).isEmpty();
      assertThat(run.facts(HostFact.Audited.class))
          .hasSize(run.outcome().scenario().nodes().size())
          .containsOnly(new HostFact.Audited(0, 0, 0, 0, 0));
    }
  }

  @Property(tries = 300, seed = "17271")
  void aSeedAlwaysGivesTheSameDigestAlsoFromTheSavedScenario(@ForAll long seed) {
    Lab lab = Generated.chaotic(seed);
    String digest = lab.result().digest();
    assertThat(Generated.chaotic(seed).result().digest()).isEqualTo(digest);
    assertThat(Lab.of(lab.scenario().withChaosWrittenOut().toYaml()).result().digest())
        .isEqualTo(digest);
  }

  /** Each row leaves one thing to chance, and the two runs differ only in their seeds. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "fabric.jitter=5us",
        "workload.0.size=[4KiB, 1MiB]",
        "chaos={max_faults: 5}",
        "faults=[{kind: delay, by: 1us, probability: 0.5}]",
        "faults=[{kind: preempt, node: server, point: allocate, by: 1us, probability: 0.5}]",
        "faults=[{kind: fail-loc, node: server, fail_loc: FAIL_SEND|RAND, fail_val: 2}]",
        "driver.with=random-session-key"
      })
  void theSeedDecidesAllThatIsLeftToChanceAndNothingElse(String chance) {
    Lab plain = Lab.of("workload: [{op: get, from: server, to: client, count: 40}]");
    assertThat(plain.set("seed=1").result().digest())
        .isEqualTo(plain.set("seed=2").result().digest());
    assertThat(plain.set(chance, "seed=1").result().digest())
        .isNotEqualTo(plain.set(chance, "seed=2").result().digest());
  }

  /** A copy that shared or forgot any state would go its own way after the detour. */
  @Property(tries = 60, seed = "17271")
  void aWorldGoesOnFromASnapshotAsIfNothingHadHappened(@ForAll long seed) {
    assertSnapshotsAreWhole(Generated.chaotic(seed));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cow-stale-tlb", "fork-incoming-data"})
  void soDoesAWorldWithProcesses(String name) {
    assertSnapshotsAreWhole(Lab.file(name).set("memory.dma=odp"));
  }

  private static void assertSnapshotsAreWhole(Lab lab) {
    Digest digest = new Digest(lab.scenario().nodes().size());
    AtomicBoolean detour = new AtomicBoolean();
    World world =
        new World(
            lab.scenario(),
            (time, node, fact) -> {
              if (!detour.get()) {
                digest.add(time, node, fact);
              }
            });
    while (world.run(1)) {
      World.Snapshot snapshot = world.save();
      detour.set(true);
      world.run(7);
      detour.set(false);
      world.restore(snapshot);
    }
    assertThat(digest.value()).isEqualTo(lab.result().digest());
  }

  @Test
  void changingOrLosingAnyOneEventButADetailChangesTheDigest() {
    List<HistoryEntry> detailed = Lab.file("lu-17271").run().history();
    List<HistoryEntry> history =
        detailed.stream().filter(entry -> !(entry.fact() instanceof Detail)).toList();
    assertThat(history).hasSizeLessThan(detailed.size());
    assertThat(digestOf(history)).isEqualTo(digestOf(detailed));
    Set<String> digests = new HashSet<>(Set.of(digestOf(history)));
    for (int i = 0; i < history.size(); i++) {
      List<HistoryEntry> changed = new ArrayList<>(history);
      HistoryEntry entry = history.get(i);
      changed.set(i, new HistoryEntry(entry.time() + 1, entry.node(), entry.fact()));
      assertThat(digests.add(digestOf(changed))).isTrue();
      changed.remove(i);
      assertThat(digestOf(changed)).isNotEqualTo(digestOf(history));
    }
  }

  @Test
  void theDigestCoversEveryFieldOfEveryFactThatIsNoDetail() throws ReflectiveOperationException {
    Map<Class<?>, Fact> samples = new HashMap<>();
    Lab.catalogue()
        .forEach(
            file ->
                Sim.run(
                    Scenario.load(file),
                    List.of((time, node, fact) -> samples.putIfAbsent(fact.getClass(), fact)),
                    Progress.NONE));
    samples.values().removeIf(Detail.class::isInstance);
    assertThat(samples).hasSizeGreaterThan(35);
    for (Fact fact : samples.values()) {
      RecordComponent[] components = fact.getClass().getRecordComponents();
      for (RecordComponent changed : components) {
        List<Object> values = new ArrayList<>();
        for (RecordComponent component : components) {
          Object value = component.getAccessor().invoke(fact);
          values.add(component == changed ? other(component.getType(), value) : value);
        }
        Fact variant = (Fact) fact.getClass().getConstructors()[0].newInstance(values.toArray());
        assertThat(digestOf(List.of(new HistoryEntry(0, 0, variant))))
            .as(changed + " of " + fact)
            .isNotEqualTo(digestOf(List.of(new HistoryEntry(0, 0, fact))));
      }
    }
  }

  private static Object other(Class<?> type, Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.getDeclaringClass().getEnumConstants()[constant.ordinal() == 0 ? 1 : 0];
    } else if (value instanceof Integer number) {
      return number + 1;
    } else if (value instanceof Long number) {
      return number + 1;
    } else if (value instanceof Boolean flag) {
      return !flag;
    } else if (value instanceof String text) {
      return text + "x";
    } else if (value instanceof InterfaceId) {
      return InterfaceId.of(99, 0);
    } else if (value instanceof OpId) {
      return new OpId(99, 99);
    } else if (type == Nid.class) {
      return Nid.parse("99@kfi9");
    } else if (value instanceof ClientId) {
      return new ClientId(99, 99);
    } else if (value instanceof Answer) {
      return new Answer(99, List.of(), List.of(), false);
    } else if (value instanceof PathStatus was) {
      return new PathStatus(
          was.usable(),
          was.up(),
          !was.routing(),
          was.injecting(),
          was.otherRoutes(),
          was.refusals());
    } else if (value instanceof Net) {
      return Net.parse("kfi9");
    } else if (value instanceof Envelope envelope) {
      return new Envelope(
          envelope.header(), envelope.source(), envelope.destination(), 99, envelope.direct());
    } else if (value instanceof Header) {
      return new Header(Header.Type.ACK, 0, 0, 0, 0);
    }
    return value instanceof int[]
        ? new int[] {99}
        : value instanceof List ? List.of() : new PageValues(0, new int[] {99});
  }

  private static String digestOf(List<HistoryEntry> history) {
    Digest digest = new Digest(3);
    history.forEach(entry -> digest.add(entry.time(), entry.node(), entry.fact()));
    return digest.value();
  }
}
