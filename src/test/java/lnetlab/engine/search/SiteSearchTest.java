package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import lnetlab.app.workload.OpFact;
import lnetlab.core.history.History;
import lnetlab.core.state.Dice;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.kernel.HostFact;
import lnetlab.lnet.LnetFact;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SiteSearchTest {
  private static final int WALKS = Integer.getInteger("site.walks", 12);

  private static Lab routed(String net, String chaos) {
    return Lab.of(
        """
        nodes:
          client: {nids: [%s], routes: [{net: NET2, gateway: router}]}
          router: {nids: [%s], forwarding: true}
          server: {nids: [%s], routes: [{net: NET1, gateway: router}]}
        workload:
          - {op: put, from: client, to: server, size: 256B, ack: true, at: 5s, count: 3, every: 40s}
          - {op: get, from: server, to: client, at: 6s, count: 2}
        chaos: %s
        """
            .formatted("A1@NET1, A2@NET1", "A9@NET1, B9@NET2", "B1@NET2, B2@NET2", chaos)
            .replace("NET", net)
            .replace("A", net.equals("kfi") ? "1" : "10.0.1.")
            .replaceAll("B(?=\\d)", net.equals("kfi") ? "2" : "10.0.2."));
  }

  private static Lab rails(String chaos) {
    return Lab.of(
        """
        nodes: {client: {nids: [10.0.0.1@o2ib]}, server: {nids: [10.0.0.2@o2ib, 10.0.0.3@o2ib]}}
        workload: [{op: put, from: client, to: server, size: 256B, ack: true, count: 2, every: 1s}]
        """
            + chaos);
  }

  private static History endsInto(List<String> ends) {
    return (time, node, fact) -> {
      if (fact instanceof OpFact.OpEnded
          || fact instanceof LnetFact.Change
          || fact instanceof HostFact.Audited) {
        ends.add(time + " " + node + " " + fact);
      }
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "o2ib", "kfi"})
  void everyWalkOfASiteRunsAndSettlesJustAsItsFileDoes(String net) {
    SearchSpace space = SearchSpace.of(routed(net, "{max_faults: 3}").scenario());
    Places places = new Places();
    int faults = 0;
    for (int seed = 0; seed < WALKS; seed++) {
      List<String> walked = new ArrayList<>();
      Decider decider = new RandomDecider(new Dice(seed), new int[0], places, space);
      places.startRun();
      History ends = endsInto(walked);
      Walk walk =
          new Walk(space, decider, (time, node, fact, type) -> ends.add(time, node, fact), true);
      boolean going = true;
      while (going) {
        going = walk.move();
      }
      faults += walk.taken().size();
      ScenarioFile file = ScheduleWriter.withFaultsOf(walk, space.scenario());
      List<String> replayed = new ArrayList<>();
      Sim.replay(space.scenario().with(file), Time.NEVER, endsInto(replayed));
      assertThat(replayed).as(file.toYaml()).isEqualTo(walked);
    }
    assertThat(faults).isGreaterThan(WALKS);
  }

  @Test
  void pingsDoNotKeepAnExhaustiveSearchGoingAndItFindsWhatNeverRecovers() {
    Lab lab =
        routed(
                "o2ib",
                "{kinds: link-down, nodes: server, max_faults: 1, at: 5s, until: 5.00002s, max_delay: 10s}")
            .set("workload=[{op: put, from: client, to: server, size: 256B, at: 5s}]");
    Search search = lab.searchExhaustively(true);
    assertThat(search.isComplete()).isTrue();
    assertThat(search.violations()).anyMatch(found -> found.startsWith("UNRECOVERED"));
  }

  @Test
  void aSiteWithNoChaosIsSearchedWithItsOwnKindsOfFaultToo() {
    assertThat(SearchSpace.of(rails("").scenario()).outages())
        .containsOnlyKeys(FaultKind.LINK_DOWN, FaultKind.CONNECTION_RESET);
  }

  @Test
  void oneRailOfALinkCanBeCut() {
    assertThat(
            SearchSpace.of(rails("chaos: {kinds: partition}").scenario())
                .outages()
                .get(FaultKind.PARTITION))
        .map(outage -> outage.fault().summary())
        .contains(
            "partition between client and server", "partition between 10.0.0.3@o2ib and client");
  }
}
