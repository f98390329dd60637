package lnetlab.logs.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.testing.Console;
import lnetlab.testing.Diagnosed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether it is the network at all, and how sure that is. */
class AnswersTest {
  private static final String SLOW =
      "Lustre: 9:0:(client.c:1:ptlrpc_expire_one_request()) @@@ Request sent has timed out for slow reply: [sent 1/real 1]  req@ffff x1/t0(0) o4->fs-OST0001-osc-ffff@10.0.0.9@tcp:6/4 lens 488/448 e 0 to 1 dl 1700000100";
  private static final String HUNG =
      "Lustre: ll_ost_io00_001: service thread pid 7 was inactive for 200.4 seconds. The thread might be hung";
  private static final String UNHEARD =
      "Lustre: fs-OST0001: haven't heard from client u (at 10.0.0.1@tcp) in 227 seconds. I think it's dead, and I am evicting it. exp ff, cur 1700000300 expire 1 last 1";

  private static Incident first(String... lines) {
    return Diagnosed.of(String.join("\n", lines)).incidents().listed().get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '%',
      value = {
        "[90.0] ice 0000:3b:00.0 ens1: NIC Link is Down~[99.0] SLOW|local-link-down|true|this node",
        "[9.0] eth0: Link is Down~[11.0] eth0: Link is Up~[20.0] LNet: Added LNI 10.0.0.1@tcp [8/256/0/180]~[99.0] SLOW|response-timeout|false|the network, the other node, the storage or this node",
        "[9.0] ata2: SATA link down (SStatus 0)~[99.0] SLOW|response-timeout|false|the network, the other node, the storage or this node",
        "[90.0] HUNG~[90.1]  jbd2_log_wait_commit+0xc5/0x140 [jbd2]~[99.0] SLOW|storage-stall|true|the storage",
        "[90.0] HUNG|storage-stall|false|the storage, this node or the other node",
        "[90.0] HUNG~[90.1]  ldlm_completion_ast+0x4e5/0x860 [ptlrpc]|response-timeout|false|the network, the other node, the storage or this node",
        "[50.0] blk_update_request: I/O error, dev sdc, sector 8~[290.0] HUNG|storage-stall|true|the storage",
        "[90.0] Out of memory: Killed process 7 (a.out)~[99.0] SLOW|out-of-memory|false|this node or the network",
        "[5.0] ko2iblnd: Unknown symbol rdma_connect (err -22)~[5.1] LNetError: 1:0:(api-ni.c:1:lnet_startup_lndnet()) Can't load LND o2ib, module ko2iblnd, rc=256|module-mismatch|true|this node",
        "LNetError: 1:0:(lib-ptl.c:1:lnet_try_match_md()) Matching packet from 12345-10.0.0.9@tcp, match 1 length 1048576 too big: 9 left, 9 allowed~SLOW|message-too-big|true|the configuration",
        "mount.lustre: mount 10.0.0.9@tcp:/fs at /mnt failed: No such device|module-mismatch|false|this node or the configuration",
        "LNet: 1 local NIs in recovery (showing 1): 10.0.0.1@o2ib|peer-unreachable|false|the other node, the network or this node"
      })
  void theLinesAroundLustresDecide(String log, String cause, boolean shown, String where) {
    Incident first = first(log.replace("SLOW", SLOW).replace("HUNG", HUNG).split("~"));
    assertThat(List.of(Names.of(first.cause()), first.isShown(), Suspect.list(first.suspects())))
        .containsExactly(cause, shown, where);
    assertThat(first.advice().contains("To decide")).isEqualTo(!shown);
  }

  @Test
  void whereBothEndsLostHealthNoNidIsBlamed() {
    assertThat(
            first(
                    "LNet: 1 peer NIs in recovery (showing 1): 10.0.0.9@o2ib",
                    "LNet: 1 local NIs in recovery (showing 1): 10.0.0.1@o2ib")
                .nid())
        .isNull();
  }

  @Test
  void aRoutineEventRanksLastAndExplainsNothing() {
    String depth =
        "LNetError: 1:0:(o2iblnd_cb.c:1:kiblnd_passive_connect()) Can't accept conn from 10.0.0.9@tcp, queue depth too large:  32 (<=8 wanted)\n";
    assertThat(Diagnosed.of(depth + SLOW).incidents().listed())
        .extracting(Incident::harmless, Incident::follows)
        .containsExactly(tuple(false, null), tuple(true, null));
    assertThat(Diagnosed.of(depth).verdict())
        .startsWith("no errors seen")
        .endsWith("1 harmless event");
  }

  @Test
  void anUnknownErrorIsShownAndCountedEvenAsAWarning() {
    Diagnosis diagnosis =
        Diagnosed.of(
            "Lustre: 1:0:(x.c:1:frob()) fs-MDT0000: frobbing went awry: rc = -71\nLustre: Mounted fs-client");
    assertThat(diagnosis.verdict()).isEqualTo("1 incident (other)");
    assertThat(diagnosis.counts().unknownErrors()).isEqualTo(1);
  }

  @Test
  void aTargetThatComesBackElsewhereHasFailedOver() {
    Incident first =
        first(
            "Lustre: fs-OST0001-osc-ff: Connection to fs-OST0001 (at 10.0.0.9@tcp) was lost",
            "Lustre: fs-OST0001-osc-ff: Connection restored to 10.0.0.8@tcp (at 10.0.0.8@tcp)");
    assertThat(first.message())
        .isEqualTo("a target failed over from 10.0.0.9@tcp: fs-OST0001 came back at 10.0.0.8@tcp");
  }

  @Test
  void consolesThatCountFromTheirOwnBootsShareATimelineAndAnEvictionIsTraced() {
    Diagnosis diagnosis =
        Diagnosed.of(
            Map.of(
                "cn1",
                    "[900000.0] "
                        + SLOW
                        + "\n[900400.0] LustreError: fs-OST0001-osc-ff: This client was evicted by fs-OST0001",
                "oss", "[5000.0] " + UNHEARD));
    assertThat(diagnosis.incidents().listed())
        .extracting(Incident::cause, Incident::kind, Incident::follows)
        .containsExactly(
            tuple(Cause.RESPONSE_TIMEOUT, null, null), tuple(Cause.EVICTION, "ping", 0));
    assertThat(diagnosis.incidents().timeline())
        .extracting(Incidents.Moment::node, moment -> moment.time() / Time.SECOND - 1_700_000_000)
        .containsExactly(tuple("cn1", 100L), tuple("oss", 300L), tuple("cn1", 500L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n"})
  void aJournalInJsonIsReadAsSyslog(String gap) {
    String entry =
        String.join(
            gap,
            "{",
            "\"__REALTIME_TIMESTAMP\" : \"1715686000000000\",",
            "\"_HOSTNAME\" : \"cn1\",",
            "\"MESSAGE\" : \"LustreError: 1:0:(a.c:1:osc_put()) LBUG\"",
            "}");
    assertThat(Diagnosed.of(entry).findings())
        .singleElement()
        .matches(
            finding ->
                finding.message().contains("osc_put on cn1")
                    && finding.time() == 1_715_686_000 * Time.SECOND);
  }

  @Test
  void theSiteGivesNamesAndWhatTheVictimsShareAndTheLogGivesTheRelease(@TempDir Path folder)
      throws IOException {
    String lost =
        "Lustre: Lustre: Build Version: 2.15.5\n" + SLOW.replace("10.0.0.9@tcp", "10.2.0.1@o2ib2");
    Console console =
        Console.run(
            "diagnose",
            Files.writeString(folder.resolve("login1.log"), lost),
            Files.writeString(folder.resolve("login2.log"), lost),
            "--site",
            "../scenarios/sites/login-nodes.yaml",
            "--out",
            folder.resolve("out"));
    assertThat(console.out())
        .startsWith("It may be the network")
        .contains(
            "10.2.0.1@o2ib2 (oss1)",
            "login[1-2] share the router rtr1, and have no other",
            "is a guess");
    assertThat(Files.readString(folder.resolve("out/scenario.yaml")))
        .contains("driver: 2.15.5", "rtr[1-8]");
  }

  @Test
  void nothingThatIsShownContradictsTheRealNodes() throws IOException {
    Path logs = Path.of("../../shared/lnet/o2ib/logs");
    assumeTrue(Files.isDirectory(logs), "the real LNet's logs are not beside the project");
    for (String row : Files.readAllLines(logs.resolve("truth.tsv")).stream().skip(1).toList()) {
      String[] truth = row.split("\t", -1);
      List<Incident> incidents =
          Diagnosed.of(Files.readString(logs.resolve(truth[0]))).incidents().harmful();
      assertThat(incidents.isEmpty())
          .as(row)
          .isEqualTo(truth[2].equals("none") || truth[4].startsWith("harmless"));
      assertThat(incidents)
          .as(row)
          .filteredOn(Incident::isShown)
          .allMatch(each -> Names.of(each.cause()).equals(truth[2]) && truth[3].equals(each.nid()));
    }
  }

  @Test
  void aLineWhoseApostrophesAMailCurledMeansTheSame() {
    assertThat(first(UNHEARD.replace('\'', '\u2019')).cause()).isEqualTo(Cause.EVICTION);
  }
}
