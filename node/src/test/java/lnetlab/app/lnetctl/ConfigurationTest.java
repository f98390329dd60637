package lnetlab.app.lnetctl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import lnetlab.host.Rack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that take a node's whole configuration down, and bring it back. */
class ConfigurationTest {
  private static Rack site(String release) {
    return new Rack()
        .release(release)
        .node("a", "10.0.1.1@tcp1", "10.0.1.2@tcp1")
        .route("tcp2", "10.0.1.9@tcp1")
        .node("r", "10.0.1.9@tcp1", "10.0.2.9@tcp2")
        .forwarding()
        .node("b", "10.0.2.1@tcp2")
        .route("tcp1", "10.0.2.9@tcp2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.15.8", "2.17.0"})
  void anExportBringsBackWhatUnconfigureTookAway(String release) {
    Rack rack = site(release);
    rack.at(1, "a", "lnetctl udsp add --src tcp1 --priority 1");
    rack.at(1, "a", "lnetctl set retry_count 1");
    Rack.Reply before = rack.at(2, "a", "lnetctl export --backup");
    rack.at(2, "a", "lnetctl export --backup /etc/lnet.conf");
    rack.at(3, "a", "lnetctl lnet unconfigure");
    rack.at(3, "a", "lnetctl set retry_count 2");
    Rack.Reply stopped = rack.at(4, "a", "lnetctl ping 10.0.2.1@tcp2");
    rack.at(5, "a", "lnetctl lnet configure");
    Rack.Reply empty = rack.at(6, "a", "lctl list_nids all");
    Rack.Reply imported = rack.at(7, "a", "lnetctl import /etc/lnet.conf");
    Rack.Reply after = rack.at(9, "a", "lnetctl export --backup");
    Rack.Reply ping = rack.at(10, "a", "lnetctl ping 10.0.2.1@tcp2");

    assertThat(List.of(stopped, imported, ping))
        .map(Rack.Reply::succeeded)
        .containsExactly(false, true, true);
    assertThat(empty.printed()).isEqualTo("0@lo\n");
    assertThat(after.printed()).isEqualTo(before.printed());
  }

  @Test
  void configuringAllStartsWithTheNodesOwnNetsAndRoutes() {
    Rack rack = site("2.17.0");
    rack.at(1, "a", "lctl network down");
    rack.at(2, "a", "lnetctl lnet configure --all");
    assertThat(rack.at(4, "a", "lnetctl ping 10.0.2.1@tcp2").succeeded()).isTrue();
  }

  @Test
  void importDelRemovesWhatTheFileHas() {
    Rack rack = site("2.17.0");
    rack.at(1, "a", "lnetctl export --backup saved");
    rack.at(2, "a", "lnetctl import --del saved");
    assertThat(rack.at(3, "a", "lctl list_nids").printed()).isNull();
  }

  @Test
  void aFileOfTheHostIsNotAFileOfTheNode() {
    Rack.Reply missing = site("2.17.0").at(1, "a", "lnetctl import pom.xml");
    assertThat(missing.number("errno")).isEqualTo(-2);
    assertThat(missing.succeeded()).isFalse();
  }

  @Test
  void aNetKeepsTheTunablesOfItsFirstInterface() {
    Rack rack = site("2.17.0");
    rack.at(1, "a", "lnetctl net del --net tcp1");
    rack.at(2, "a", "lnetctl net add --net tcp1 --if eth0 --peer-credits 32 --peer-timeout 0");
    rack.at(3, "a", "lnetctl net add --net tcp1 --if eth1 --peer-credits 64");
    Rack.Reply shown = rack.at(4, "a", "lnetctl net show -v --net tcp1");
    assertThat(shown.all("peer_credits")).containsExactly("32", "32");
    assertThat(shown.all("peer_timeout")).containsExactly("0", "0");
  }

  @ParameterizedTest
  @CsvSource({
    "lnetctl net set --net tcp1 --lnd-timeout 9, 0",
    "lnetctl udsp del --all, 0",
    "lnetctl fault drop del -a, 255",
    "lnetctl debug peer --nid 10.0.1.9@tcp1, 255"
  })
  void whatAnOldToolLacksPrintsNothing(String line, int exit) {
    Rack.Reply reply = site("2.15.8").at(1, "a", line);
    assertThat(reply.exit()).isEqualTo(exit);
    assertThat(reply.printed()).isNull();
  }
}
