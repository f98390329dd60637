package lnetlab.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import lnetlab.app.lnetctl.Answer;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.state.Fields;
import lnetlab.core.state.SkipsZero;
import lnetlab.core.time.Time;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.kernel.Health;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Tag;
import lnetlab.rpc.ClientId;
import lnetlab.rpc.ImportState;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** Streams a history as JSON lines. A fact's record gives the event's name and its fields. */
public final class HistoryWriter implements History, AutoCloseable {
  private static final String FILE = "history.jsonl";
  private static final Set<String> NODE_FIELDS = Set.of("target", "server", "client");

  private static final Set<String> TIME_FIELDS = Set.of("posted", "sent", "deadline", "since");

  private record Shape(String event, String[] keys, Field[] fields) {}

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          Map<String, Field> byName =
              Stream.of(type.getDeclaredFields())
                  .collect(Collectors.toMap(Field::getName, field -> field));
          Field[] fields =
              Stream.of(type.getRecordComponents())
                  .map(component -> byName.get(component.getName()))
                  .toArray(Field[]::new);
          Field.setAccessible(fields, true);
          return new Shape(
              Fields.idOf(type),
              Stream.of(fields).map(field -> separate(field.getName(), "_")).toArray(String[]::new),
              fields);
        }
      };

  private final Supplier<Scenario> scenario;
  private final Path file;
  private final JsonGenerator json;
  private final Map<Enum<?>, String> spellings = new HashMap<>();

  /** The scenario is asked for each time, since a live one grows. */
  public HistoryWriter(Supplier<Scenario> scenario, OutFolder folder, boolean compressed) {
    this.scenario = scenario;
    String name = compressed ? FILE + ".gz" : FILE;
    file = folder.path().resolve(name);
    try {
      OutputStream out = compressed ? new GZIPOutputStream(folder.open(name)) : folder.open(name);
      json = new JsonFactory().createGenerator(out).setRootValueSeparator(null);
    } catch (IOException failure) {
      throw EmulatorFailure.writing(file, failure);
    }
  }

  @Override
  public void add(long time, int node, Fact fact) {
    try {
      json.writeStartObject();
      json.writeFieldName("at");
      json.writeNumber(Time.seconds(time).toPlainString());
      json.writeStringField("node", node == NO_NODE ? null : scenario.get().nodes().name(node));
      json.writeStringField("fact", SHAPES.get(fact.getClass()).event());
      writeFields(fact);
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException failure) {
      throw EmulatorFailure.writing(file, failure);
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private void writeFields(Object record) throws IOException, IllegalAccessException {
    Shape shape = SHAPES.get(record.getClass());
    for (int i = 0; i < shape.keys().length; i++) {
      String key = shape.keys()[i];
      Object value = shape.fields()[i].get(record);
      if (shape.fields()[i].isAnnotationPresent(SkipsZero.class) && value.equals(0)) {
        continue;
      }
      json.writeFieldName(key);
      if (TIME_FIELDS.contains(key) && value instanceof Long time) {
        json.writeNumber(Time.seconds(time).toPlainString());
      } else if (key.equals("tag")) {
        json.writeString(Tag.format((Integer) value));
      } else {
        writeValue(
            NODE_FIELDS.contains(key)
                ? scenario
                    .get()
                    .nodes()
                    .name(value instanceof ClientId client ? client.node() : (Integer) value)
                : value);
      }
    }
  }

  private void writeValue(@Nullable Object value) throws IOException, IllegalAccessException {
    if (value instanceof OpId op) {
      json.writeString(op.isNone() ? null : scenario.get().ops().name(op));
    } else if (value instanceof InterfaceId id) {
      json.writeString(scenario.get().nodes().name(id));
    } else if (value instanceof Nid || value instanceof Net) {
      json.writeString(value.toString());
    } else if (value instanceof Answer answer) {
      json.writeStartObject();
      json.writeNumberField("exit", answer.exit());
      json.writeStringField("text", answer.text());
      json.writeEndObject();
    } else if (value instanceof Enum<?> constant) {
      json.writeString(spellings.computeIfAbsent(constant, HistoryWriter::spell));
    } else if (value instanceof int[] numbers) {
      json.writeArray(numbers, 0, numbers.length);
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        writeValue(item);
      }
      json.writeEndArray();
    } else if (value instanceof Record) {
      json.writeStartObject();
      writeFields(value);
      json.writeEndObject();
    } else {
      json.writeObject(value);
    }
  }

  /** The driver's own names stay as it prints them. */
  private static String spell(Enum<?> constant) {
    boolean drivers =
        constant instanceof Health
            || constant instanceof ImportState
            || Drivers.all().stream()
                .anyMatch(
                    driver ->
                        driver
                            .getClass()
                            .getPackage()
                            .equals(constant.getDeclaringClass().getPackage()));
    return drivers ? constant.toString() : Names.of(constant);
  }

  private static String separate(String camelCase, String separator) {
    return camelCase.replaceAll("(?<=[a-z])(?=[A-Z])", separator).toLowerCase(Locale.ROOT);
  }

  @Override
  public void close() {
    try {
      json.close();
    } catch (IOException failure) {
      throw EmulatorFailure.writing(file, failure);
    }
  }
}
