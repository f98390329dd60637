package lnetlab.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the JSON Schema true: it has the reader's keys and names, and agrees with it on files. */
class SchemaTest {
  private static final Path FILE = Lab.CATALOGUE.resolve("scenario.schema.json");

  private static Schema schema() throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(Files.readString(FILE));
  }

  @Test
  void theCatalogueAndWhatChaosDrawsAreValid() throws IOException {
    Schema schema = schema();
    for (Path file : Lab.catalogue()) {
      assertThat(schema.validate(Files.readString(file), InputFormat.YAML))
          .as(file.toString())
          .isEmpty();
    }
    for (int seed = 0; seed < 40; seed++) {
      assertThat(
              schema.validate(
                  Generated.chaotic(seed).scenario().withChaosWrittenOut().toYaml(),
                  InputFormat.YAML))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "seeds: 1",
        "fabric: {latency: soon}",
        "faults: [{kind: pause}]",
        "faults: [{kind: pause, node: client, by: 1s}]",
        "driver: 2.14"
      })
  void itRefusesWhatTheReaderRefuses(String line) throws IOException {
    assertThat(schema().validate(Lab.PAIR + line, InputFormat.YAML)).isNotEmpty();
    assertThatThrownBy(() -> Lab.of(line)).isInstanceOf(BadInput.class);
  }

  /** The reader lists what it allows when it meets a word that is like none of them. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /properties                                  | zzzzzzzz: 1
      /properties/fabric/properties                | fabric: {zzzzzzzz: 1}
      /properties/files/properties                 | files: {zzzzzzzz: 1}
      /properties/chaos/properties                 | chaos: {zzzzzzzz: 1}
      /properties/payload/enum                     | payload: zzzzzzzz
      /definitions/node/properties                 | nodes: {a: {zzzzzzzz: 1}}
      /definitions/buffer/properties               | nodes: {a: {buffers: [{zzzzzzzz: 1}]}}
      /definitions/build/properties                | driver: {zzzzzzzz: 1}
      /definitions/fix/enum                        | driver: {with: zzzzzzzz}
      /definitions/link/properties                 | fabric: {links: [{zzzzzzzz: 1}]}
      /definitions/memory/properties               | memory: {zzzzzzzz: 1}
      /definitions/memory/properties/cow/enum      | memory: {cow: zzzzzzzz}
      /definitions/memory/properties/dma/enum      | memory: {dma: zzzzzzzz}
      /definitions/process/properties              | processes: {p: {node: server, zzzzzzzz: 1}}
      /definitions/thread/properties               | processes: {p: {node: server, threads: {t: {zzzzzzzz: 1}}}}
      /definitions/operation/properties            | workload: [{zzzzzzzz: 1}]
      /definitions/trigger/properties              | until: {zzzzzzzz: 1}
      /definitions/event/enum                      | until: {event: zzzzzzzz}
      /definitions/kind/enum                       | faults: [{kind: zzzzzzzz}]
      /definitions/delay/properties/packet/enum    | faults: [{kind: delay, packet: zzzzzzzz}]
      /definitions/preempt/properties/point/enum   | faults: [{kind: preempt, point: zzzzzzzz}]
      /definitions/expectation/properties          | expect: {zzzzzzzz: 1}
      /definitions/violation/enum                  | expect: {violations: zzzzzzzz}
      /definitions/counter/enum                    | expect: {counters: {zzzzzzzz: 1}}
      """)
  void itHasTheWordsThatTheReaderAllows(String pointer, String probe) throws IOException {
    String message = catchThrowable(() -> Lab.of(probe)).getMessage();
    Matcher listed = Pattern.compile("'zzzzzzzz'; use one of (.*)").matcher(message);
    assertThat(listed.find()).as(message).isTrue();
    assertThat(wordsAt(pointer))
        .map(word -> word.replace('_', '-'))
        .containsExactlyInAnyOrder(listed.group(1).replace('_', '-').split(", "));
  }

  @ParameterizedTest
  @EnumSource(FaultKind.class)
  void itHasTheKeysOfEachKindOfFault(FaultKind kind) throws IOException {
    assertThat(wordsAt("/definitions/" + Names.of(kind) + "/properties"))
        .containsExactlyInAnyOrderElementsOf(kind.keys());
  }

  private static List<String> wordsAt(String pointer) throws IOException {
    JsonNode node = Json.MAPPER.readTree(FILE.toFile()).at(pointer);
    return node.isArray()
        ? node.valueStream().map(JsonNode::asText).toList()
        : node.propertyStream().map(Map.Entry::getKey).toList();
  }
}
