package lnetlab.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import lnetlab.io.BadInput;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Keeps the JSON Schema true: the checked-in one is current, and agrees with the reader on files.
 */
class SchemaTest {
  private static final Path FILE = Lab.CATALOGUE.resolve("scenario.schema.json");

  private static Schema schema() {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(ScenarioFile.jsonSchema());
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
        "driver: 2.14",
        "lnet: {lnet_retries: 1}",
        "faults: [{kind: power-off}]",
        "commands: [{node: client}]"
      })
  void itRefusesWhatTheReaderRefuses(String line) throws IOException {
    assertThat(schema().validate(Lab.PAIR + line, InputFormat.YAML)).isNotEmpty();
    assertThatThrownBy(() -> Lab.of(line)).isInstanceOf(BadInput.class);
  }

  @Test
  void theCheckedInSchemaIsTheOneThatTheTypesGive() throws IOException {
    if (Boolean.getBoolean("schema.renew")) {
      Files.writeString(FILE, ScenarioFile.jsonSchema());
    }
    assertThat(Files.readString(FILE).equals(ScenarioFile.jsonSchema()))
        .as("the schema is current; renew it as docs/scenarios.md says")
        .isTrue();
  }
}
