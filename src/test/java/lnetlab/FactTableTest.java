package lnetlab;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FixReached;
import lnetlab.core.state.Id;
import org.junit.jupiter.api.Test;

/**
 * The manual's table of facts is made from their records and comments. -Dfacts.renew=true writes
 * it.
 */
class FactTableTest {
  private static final Path TABLE = Path.of("../docs/facts.tsv");
  private static final Pattern KEY = Pattern.compile("\\{@code (\\w+)}|@param (\\w+)");

  @Test
  void theTableHasEveryFactWithItsKeysAndItsMeaning() throws IOException {
    List<Class<?>> facts =
        ArchitectureTest.CLASSES.stream()
            .filter(
                type ->
                    type.isAssignableTo(Fact.class)
                        && type.isAnnotatedWith(Id.class)
                        && !type.isEquivalentTo(FixReached.class))
            .sorted(Comparator.comparing(JavaClass::getName))
            .<Class<?>>map(JavaClass::reflect)
            .toList();
    assertThat(facts).hasSizeGreaterThan(80);
    StringBuilder table = new StringBuilder("part\tfact\tkeys\tmeans\n");
    for (Class<?> fact : facts) {
      String id = fact.getAnnotation(Id.class).value();
      String keys =
          Stream.of(fact.getRecordComponents())
              .map(RecordComponent::getName)
              .filter(name -> !name.equals("ni"))
              .map(FactTableTest::asKey)
              .collect(Collectors.joining(","));
      table
          .append(
              String.join(
                  "\t", fact.getPackageName().split("\\.", -1)[1], id, keys, meaningOf(fact, id)))
          .append('\n');
    }
    if (Boolean.getBoolean("facts.renew")) {
      Files.writeString(TABLE, table);
    }
    assertThat(Files.readString(TABLE))
        .as("renew it with -Dfacts.renew=true")
        .isEqualTo(table.toString());
  }

  private static String meaningOf(Class<?> fact, String id) throws IOException {
    String file = fact.getNestHost().getName().replace('.', '/') + ".java";
    Path source =
        Stream.of("../node", "../fabric")
            .map(module -> Path.of(module, "src/main/java", file))
            .filter(Files::exists)
            .findFirst()
            .orElseThrow();
    Matcher comment =
        Pattern.compile("/\\*\\*([^/]*)\\*/\\s*(@\\w+\\s*)*@Id\\(\"" + id + "\"")
            .matcher(Files.readString(source));
    assertThat(comment.find()).as(id + " has a comment").isTrue();
    String text = comment.group(1).replaceAll("[\\s*]+", " ").strip();
    return KEY.matcher(text)
        .replaceAll(
            key ->
                key.group(1) == null
                    ? "[" + asKey(key.group(2)) + "]"
                    : "'" + asKey(key.group(1)) + "'");
  }

  private static String asKey(String component) {
    return component.replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }
}
