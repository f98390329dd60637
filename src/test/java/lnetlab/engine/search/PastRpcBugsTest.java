package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A search of plain reads and writes meets a past bug once its fix is switched off. */
class PastRpcBugsTest {
  @TempDir private Path folder;

  private JsonNode findingsOf(String scenario, String options) throws IOException {
    return Console.run(
            Stream.concat(
                    Stream.of(
                        "explore",
                        Lab.CATALOGUE.resolve("search/" + scenario + ".yaml"),
                        "--json",
                        "--out",
                        folder),
                    Stream.of(options.split(" ")))
                .toArray())
        .json()
        .get("findings");
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({
    "file-io, '--runs 4000 --set chaos.kinds=[preempt,delay,drop] --without LU-14876', drop-duplicate-bulk",
    "late-replies, --runs 10000 --without LU-14594, new-reply-bits"
  })
  void anOldWriteReplacesOneThatWasAcknowledged(String scenario, String options, String fix)
      throws IOException {
    JsonNode findings = findingsOf(scenario, options);
    assertThat(findings.findValuesAsText("kind")).contains("corruption");
    assertThat(findings.findValues("fixes").toString()).contains(fix, "serialize-writes");
  }

  @Test
  @Tag("slow")
  void aStaleErrorFailsARequestThatSucceedsOnTheBaseline() throws IOException {
    JsonNode findings =
        findingsOf("late-replies", "--runs 300 --without LU-14594,LU-13899 --against=+LU-13899");
    assertThat(findings.findValuesAsText("message"))
        .anyMatch(message -> message.contains("ESTALE"));
  }

  @Test
  void withEveryFixTheSameSearchFindsNothing() throws IOException {
    assertThat(findingsOf("late-replies", "--runs 1000")).isEmpty();
  }
}
