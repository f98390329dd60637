package lnetlab.scenario.spec;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.memory.StepKind;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;

/** A step is a mapping that has its verb as a key or, if it has no keys, the verb alone. */
public final class StepForm implements Form {
  private final Map<String, RecordForm> words = new LinkedHashMap<>();
  private final Map<String, RecordForm> verbs = new LinkedHashMap<>();

  public StepForm() {
    for (StepKind kind : StepKind.values()) {
      Stream.of(StepSpec.class.getDeclaredClasses())
          .filter(Class::isRecord)
          .filter(type -> verbOf(type).equals(Names.of(kind)))
          .map(Forms::ofRecord)
          .forEach(form -> (form.keys().isEmpty() ? words : verbs).put(Names.of(kind), form));
    }
  }

  private static String verbOf(Class<?> type) {
    return Names.of(type.getSimpleName());
  }

  @Override
  public Object read(Field field) {
    RecordForm word = field.value() instanceof String text ? words.get(text) : null;
    if (word != null) {
      return word.readKeys(field);
    }
    List<RecordForm> used =
        verbs.entrySet().stream()
            .filter(verb -> field.get(verb.getKey()).isPresent())
            .map(Map.Entry::getValue)
            .toList();
    if (used.size() == 1) {
      return used.get(0).read(field);
    }
    field
        .place()
        .reject(
            "a step is "
                + words.keySet().stream().map(Names::quote).collect(Collectors.joining(" or "))
                + ", or has one of "
                + String.join(", ", verbs.keySet())
                + ", like {write: buffer}");
    return new StepSpec.Exit();
  }

  @Override
  public Object write(Object value) {
    String verb = verbOf(value.getClass());
    return words.containsKey(verb) ? verb : Forms.of(value.getClass()).write(value);
  }

  @Override
  public Map<String, Object> schema(Map<String, Object> definitions) {
    List<Map<String, Object>> choices =
        new ArrayList<>(List.of(Document.map("enum", List.copyOf(words.keySet()))));
    verbs.values().forEach(form -> choices.add(form.mappingSchema(Map.of(), definitions)));
    return Forms.define("step", Forms.anyOf(choices), definitions);
  }
}
