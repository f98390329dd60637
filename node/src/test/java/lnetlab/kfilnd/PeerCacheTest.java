package lnetlab.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Copier;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.RecordingPorts;
import lnetlab.release.Build;
import lnetlab.release.Release;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeerCacheTest {

  /** The sizes lie on both sides of the one at which the cache begins to keep a table. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4, 5, 20})
  void onlyTheRemovedEntryIsMadeAgain(int size) {
    List<Nid> nids = IntStream.rangeClosed(1, size).mapToObj(n -> Nid.parse(n + "@kfi")).toList();
    PeerCache cache = emptyCache();
    List<PeerEntry> first = nids.stream().map(nid -> cache.acquire(nid)).toList();
    cache.remove(first.get(0));

    for (PeerCache each : List.of(new Copier().copy(cache), cache)) {
      PeerEntry again = each.acquire(nids.get(0));
      assertThat(again.sessionKey()).isEqualTo(size + 1);
      assertThat(each.acquire(nids.get(0))).isSameAs(again);
      for (int other = 1; other < size; other++) {
        assertThat(each.acquire(nids.get(other))).isSameAs(first.get(other));
      }
      assertThat(each.all()).hasSize(size + 1);
    }
  }

  private static PeerCache emptyCache() {
    Build build = Build.of(Release.V2_16_0);
    Directory directory = Directory.of(List.of(List.of(Nid.parse("99@kfi"))));
    InterfacePlan plan =
        new InterfacePlan(
            InterfaceId.of(0, 0),
            directory,
            build,
            new Kfilnd().defaults(build.release()),
            1,
            1,
            0,
            0);
    return new PeerCache(new Setup(plan, build.fixesOf(KfilndFix.class)), new RecordingPorts());
  }
}
