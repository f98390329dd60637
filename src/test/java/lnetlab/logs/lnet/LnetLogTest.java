package lnetlab.logs.lnet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.host.RunFact;
import lnetlab.io.Progress;
import lnetlab.lnet.LnetFix;
import lnetlab.logs.dk.DkLines;
import lnetlab.release.Release;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LnetLogTest {
  private static final String ERROR = "00020000 ";
  private static final String NET_ERROR = "00000100 ";
  private static final String DEBUG = "00000200 ";

  /** LNet's lines, each as its mask, its second, its function and its text. */
  private static List<String> logOf(Lab lab) {
    Pattern form = Pattern.compile("00000400:(\\w+):0.0:(\\d+)\\..*?:(\\w+)\\(\\)\\) (.*)");
    List<String> lines = new ArrayList<>();
    DkLines log =
        new DkLines(
            lab.scenario(),
            (node, fact, text) -> {
              Matcher line = form.matcher(text);
              if (line.matches() && !(fact instanceof RunFact.Booted)) {
                lines.add(
                    line.group(1)
                        + " "
                        + (Long.parseLong(line.group(2)) - Time.EPOCH_SECONDS)
                        + " "
                        + line.group(3)
                        + " "
                        + line.group(4));
              }
            });
    Sim.run(lab.scenario(), List.of(log), Progress.NONE);
    return lines;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lu-18444-route-ignores-health | 00020000 225 lnet_handle_find_routed_path no route to 10.0.2.2@tcp2 from <?>",
        "lu-20379-route-survives-local-ni | 00020000 14 lnet_set_route_aliveness route to tcp2 through 10.0.1.9@tcp1 has gone from up to down",
        "lu-20403-keep-peer-on-net-delete | 00020000 20 lnet_handle_find_routed_path peer 10.0.1.2@tcp1 has no available nets",
        "lu-20023-down-locked-primary | 00020000 10 lnet_peer_merge_data Error deleting NID 10.0.0.2@o2ib from peer 10.0.0.2@o2ib: -1",
        "lu-16999-forward-to-quiet-peer | 00000100 105 lnet_post_send_locked Dropping message for 12345-10.0.2.1@tcp2: peer not alive",
        "lu-17854-forward-past-deadline | 00000100 30 lnet_post_send_locked Dropping message for 12345-10.0.2.1@tcp2: exceeded message deadline",
        "lu-17476-match-any-peer-nid | 00000100 1 lnet_parse_put Dropping PUT from 12345-10.0.0.3@o2ib portal 8 match 7 offset 0 length 256: 4"
      })
  void eachSymptomHasItsLineAtItsLevel(String scenario, String line) {
    assertThat(logOf(Lab.file("sites/" + scenario))).contains(line);
  }

  @Test
  void aRouteThatOnlyHealthTakesDownIsNotLogged() {
    assertThat(logOf(Lab.file("sites/lu-18444-route-ignores-health")))
        .anyMatch(
            line ->
                line.matches(
                    DEBUG + "225 .* Response timeout: md = 0{8}\\w{8}: nid = 10.0.1.9@tcp1"))
        .noneMatch(line -> line.contains("has gone from"));
  }

  @Test
  void onlyTheFixWarnsOfAMismatch() {
    Lab lab = Lab.file("sites/lu-17476-match-any-peer-nid");
    assertThat(logOf(lab)).noneMatch(line -> line.contains("mismatch"));
    assertThat(logOf(lab.with(LnetFix.MATCH_ANY_PEER_NID)))
        .singleElement()
        .asString()
        .startsWith(
            "00000400 1 lnet_try_match_md message from 12345-10.0.0.2@o2ib matched 7 with NID mismatch 10.0.0.3@o2ib accepted (same peer ");
  }

  @Test
  void theListOfInterfacesInRecoveryComesEverMoreSlowly() {
    assertThat(logOf(Lab.file("sites/router-dies")))
        .filteredOn(line -> line.endsWith("1 peer NIs in recovery (showing 1): 10.0.1.8@o2ib1"))
        .extracting(line -> line.substring(0, line.indexOf(" lnet_")))
        .containsExactly("02000040 54", "02000040 114", "02000040 234");
  }

  @Test
  void aFailedRecoveryPingIsPrintedOnlyByTheMaintenanceBranch() {
    Lab lab = Lab.file("sites/router-dies");
    assertThat(logOf(lab))
        .filteredOn(line -> line.contains("recovery failed with"))
        .isNotEmpty()
        .allMatch(line -> line.startsWith(DEBUG));
    assertThat(logOf(lab.on(Release.V2_15_8)))
        .noneMatch(line -> line.contains("NIs in recovery"))
        .filteredOn(line -> line.contains("recovery failed with"))
        .isNotEmpty()
        .allMatch(line -> line.startsWith(ERROR));
  }

  @Test
  void lateMessagesAreSummedUpOnTheMinute() {
    Lab lab =
        Lab.file("sites/lu-17854-forward-past-deadline")
            .set("workload.0.count=2", "workload.0.every=70s");
    assertThat(logOf(lab))
        .contains(
            "02000000 60 lnet_health_update_console 2 messages in past 60s over their deadline by avg 9.500s");
  }

  @Test
  void aRuleDropsInSilenceAndALateReplyIsANetError() {
    Lab lab =
        Lab.of(
            """
            lnet: {lnet_transaction_timeout: 10}
            nodes: {a: {nids: [10.0.0.1@tcp]}, b: {nids: [10.0.0.2@tcp]}}
            workload:
              - {op: ping, from: a, to: b}
              - {at: 5s, op: put, from: a, to: b, size: 8B, portal: 9}
              - {at: 5s, op: get, from: a, to: b, size: 8B}
              - {at: 40s, op: ping, from: a, to: b}
            commands:
              - {at: 1s, node: b, run: lctl net_drop_add -s *@tcp -d *@tcp -p 9 -r 1}
              - {at: 1s, node: b, run: lctl net_delay_add -s *@tcp -d *@tcp -p 8 -r 1 -l 30}
            """);
    assertThat(logOf(lab))
        .contains(
            DEBUG
                + "5 lnet_parse 10.0.0.1@tcp, src 10.0.0.1@tcp, dst 10.0.0.2@tcp: Dropping PUT to simulate silent message loss")
        .anyMatch(
            line ->
                line.matches(
                    NET_ERROR
                        + "35 lnet_parse_reply 10.0.0.1@tcp: Dropping REPLY from 12345-10.0.0.2@tcp for invalid MD 0x\\w+\\.0x\\w+"));
  }
}
