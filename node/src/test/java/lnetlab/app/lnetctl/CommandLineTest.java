package lnetlab.app.lnetctl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.lnd.Header;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  @Test
  void flagsAreReadAsGetoptReadsThem() {
    Request.RouteAdd expected =
        new Request.RouteAdd(Net.parse("o2ib1"), List.of(Nid.parse("9@kfi")), 2, 16, 1);
    for (String flags :
        List.of(
            "--net o2ib1 --gateway 9@kfi --hop 2 --priority 16",
            "--net=o2ib1 --gate=9@kfi --hop-count=2 --p 0x10",
            "-n tcp -no2ib1 -g '9@kfi' -c2 -p \"16\"",
            "  --ho 2 --net o2i\\b1 \\\n -g9@kfi -p16\n")) {
      assertThat(CommandLine.parse("lnetctl route add " + flags)).as(flags).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-v 3", "-v3", "--verbose 3", "--verbose=3"})
  void verboseMayTakeALevel(String flag) {
    assertThat(CommandLine.parse("lnetctl net show " + flag))
        .isEqualTo(new Request.NetShow(null, 3));
    assertThat(CommandLine.parse("lnetctl net show -v --net kfi"))
        .isEqualTo(new Request.NetShow(Net.parse("kfi"), 1));
  }

  @Test
  void rangesExpandInOrder() {
    assertThat(
            ((Request.Ping)
                    CommandLine.parse("lnetctl ping 10.0.[1,3].[2-6/4]@tcp,7@kfi [8-9]@kfi1"))
                .nids())
        .map(Nid::toString)
        .containsExactly(
            "10.0.1.2@tcp",
            "10.0.1.6@tcp",
            "10.0.3.2@tcp",
            "10.0.3.6@tcp",
            "7@kfi",
            "8@kfi1",
            "9@kfi1");
  }

  @Test
  void bothToolsAddTheSameRule() {
    String flags = " -s *@tcp1 -d 10.0.1.3@tcp1 -m GET -m put -r 2 -e local_timeout";
    Nid target = Nid.parse("10.0.1.3@tcp1");
    assertThat(CommandLine.parse("lctl net_drop_add" + flags))
        .isEqualTo(((Request.Later) CommandLine.parse("lnetctl fault drop add" + flags)).request())
        .isEqualTo(
            new Request.RuleAdd(
                Request.RuleKind.DROP,
                new Request.Side(target.net(), null),
                new Request.Side(target.net(), target),
                List.of(Header.Type.GET, Header.Type.PUT),
                List.of(),
                2,
                0,
                0,
                List.of(Health.LOCAL_TIMEOUT)));
  }

  @Test
  void failLocTakesAllThirtyTwoBits() {
    assertThat(CommandLine.parse("lctl set_param fail_loc=0x8000f100 fail_val -1"))
        .isEqualTo(
            new Request.SetParam(
                0x8000f100, -1, List.of(), List.of("fail_loc=0x8000f100", "fail_val=-1")));
  }

  @Test
  void wordsThatAreJoinedSplitAgain() {
    List<String> words = List.of("lctl", "", "it's", "a b", "$x;y", "*@kfi", "\\");
    assertThat(Words.split(CommandLine.of(words))).isEqualTo(words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " => the command is empty",
        "ls -l => no command 'ls'; start with one of lnetctl, lctl",
        "lnetctl mount => no command 'lnetctl mount'",
        "lnetctl net => after 'lnetctl net' comes one of add, del, show, set",
        "lnetctl net show --colour => no flag --colour; it takes --net, --verbose",
        "lnetctl stats show -x => no flag -x; it takes none",
        "lnetctl peer add --n 1@kfi => could be any of --nid, --non_mr",
        "lnetctl export a.yaml b.yaml => give one file, or none",
        "lnetctl export --backup=1 => takes no value",
        "lnetctl export > out.yaml => '>' needs a shell",
        "lnetctl net show | grep nid => '|' needs a shell",
        "lnetctl ping \"$NID\" => '$' needs a shell",
        "lnetctl ping '1@kfi => not closed",
        "lnetctl ping => give a NID",
        "lnetctl ping 1@tcp => not a NID",
        "lnetctl ping [0-4294967295]@kfi => too many NIDs",
        "lnetctl ping *.*.*.*@tcp => too many NIDs",
        "lnetctl ping 10.0.0.[9-300]@tcp => out of range",
        "lnetctl ping [1-9/0]@kfi => out of range",
        "lnetctl route add --net tcp => --gateway is missing",
        "lnetctl route add --net => --net needs a value",
        "lnetctl set retry_count two => not a whole number",
        "lnetctl net set --all --health 1001 => from 0 to 1000",
        "lnetctl udsp add --src tcp => give --priority",
        "lctl net_drop_add -s *@kfi -d *@kfi => either --rate or --interval",
        "lctl net_drop_add -s *@kfi -d *@kfi -r 1 -e slow => 'slow' is not one of local_interrupt",
        "lctl net_delay_add -s *@kfi -d *@kfi -r 1 => --latency is missing",
        "lctl set_param colour=red => no parameter 'colour'"
      })
  void whatWeLackIsNamed(String row) {
    String[] parts = row.split(" => ", 2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CommandLine.parse(parts[0]))
        .withMessageContaining(parts[1]);
  }
}
