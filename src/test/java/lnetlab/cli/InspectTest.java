package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectTest {
  private static final Path TICKET = Lab.CATALOGUE.resolve("lu-17271.yaml");
  private static final Path ROUTED = Lab.CATALOGUE.resolve("sites/router-dies.yaml");

  @Test
  void atAnEventItShowsTheReusedKeyAndTheWriteThatIsStillOut() throws IOException {
    JsonNode nodes =
        Console.run("inspect", TICKET, "--at", "third:posted", "--json").json().get("nodes");

    assertThat(nodes.at("/0/peers/0/session_key").asInt()).isOne();
    assertThat(nodes.at("/0/keys/0/keys").toString()).isEqualTo("[1]");
    assertThat(nodes.at("/0/transactions/0/op").asText()).isEqualTo("third");
    assertThat(nodes.at("/1/on").asBoolean()).isFalse();
    assertThat(nodes.at("/2/transactions/0/op").asText()).isEqualTo("first");
    assertThat(nodes.at("/2/transactions/0/state").asText()).isEqualTo("WAIT_TAG_RMA_COMP");
  }

  private static JsonNode clientAt(String time) throws IOException {
    return Console.run("inspect", ROUTED, "--at", time, "--node", "client", "--json")
        .json()
        .at("/nodes/0");
  }

  @Test
  void atATimeItShowsHealthAndRoutesAfterAllOfThatInstant() throws IOException {
    assertThat(clientAt("53.8s").at("/routes/0/up").asBoolean()).isTrue();
    assertThat(clientAt("53.800022s").at("/routes/0/up").asBoolean()).isFalse();
    assertThat(clientAt("53.800022s").at("/lnet_peers/0/health").asInt()).isBetween(1, 900);
    assertThat(clientAt("end").at("/routes/0/up").asBoolean()).isTrue();
    assertThat(Console.run("inspect", ROUTED, "--at", "100s").out())
        .contains("Active: power-off of router-a", "router-a is off")
        .containsPattern("o2ib2 +10.0.1.8@o2ib1 +router-a +0 +DOWN");
  }

  @Test
  void aConnectionToItselfIsShownOnceAndCalledThat() throws IOException {
    assertThat(clientAt("100s").get("peers").findValuesAsText("node"))
        .containsExactly("client", "router-b");
    assertThat(Console.run("inspect", ROUTED, "--at", "100s", "--node", "client").out())
        .containsPattern("10.0.1.1@o2ib1 +\\(itself\\) +up")
        .containsPattern("\\(itself\\) +10.0.1.1@o2ib1 +CONNECTED");
  }

  @Test
  void onlyADriverThatHasKeysAndEndpointsShowsThem() throws IOException {
    assertThat(clientAt("100s").at("/peers/0/session_key").isNull()).isTrue();
    assertThat(clientAt("100s").at("/transactions/0/mr_key").isNull()).isTrue();
    assertThat(Console.run("inspect", ROUTED, "--at", "100s").out())
        .contains("Connections:", "load#20")
        .doesNotContain("KEY", "ENDPOINT");
    assertThat(Console.run("inspect", TICKET, "--at", "third:posted").out())
        .contains("SESSION KEY", "MR KEY", "ENDPOINT")
        .doesNotContain("Connections");
    assertThat(Console.run("inspect", Lab.CATALOGUE.resolve("sites/kfi-behind-router.yaml")).out())
        .contains("SESSION KEY", "Connections:");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          third:withdrawn | never comes; the operation has started
          thrid:posted    | did you mean
          third:sent      | unknown event
          soon            | or an event like
          """)
  void aMomentThatIsNoneIsRefused(String moment, String message) {
    Console refused = Console.run("inspect", TICKET, "--at", moment);

    assertThat(refused.exit()).isEqualTo(Exit.BAD_INPUT);
    assertThat(refused.err()).contains(message);
  }
}
