package lnetlab.scenario.spec;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.lnet.Parameter;
import lnetlab.scenario.yaml.Field;

/** {@code lnet}: the module parameters that a file sets. */
@SpeltBy(LnetSpec.Spelling.class)
public record LnetSpec(List<Parameter.Setting> settings) {
  public static final LnetSpec NONE = new LnetSpec(List.of());

  public Optional<Integer> valueOf(Parameter parameter) {
    return settings.stream()
        .filter(setting -> setting.parameter() == parameter)
        .map(Parameter.Setting::value)
        .findFirst();
  }

  /** A mapping with a key for each {@link Parameter}. */
  public static final class Spelling implements Form {
    private final List<String> keys =
        Stream.of(Parameter.values()).map(Parameter::toString).toList();

    private static Form formOf(Parameter parameter) {
      return ScalarForm.whole(parameter.least(), parameter.most());
    }

    @Override
    public Object read(Field field) {
      if (field.allowing(keys).entries().isEmpty()) {
        return NONE;
      }
      List<Parameter.Setting> settings = new ArrayList<>();
      for (Parameter parameter : Parameter.values()) {
        if (formOf(parameter).read(field.get(parameter.toString())) instanceof Integer value) {
          settings.add(new Parameter.Setting(parameter, value));
        }
      }
      return new LnetSpec(List.copyOf(settings));
    }

    @Override
    public Object write(Object value) {
      Map<String, Object> written = new LinkedHashMap<>();
      ((LnetSpec) value)
          .settings.forEach(
              setting -> written.put(setting.parameter().toString(), setting.value()));
      return written;
    }

    @Override
    public Map<String, Object> schema(Map<String, Object> definitions) {
      Map<String, Object> properties = new LinkedHashMap<>();
      for (Parameter parameter : Parameter.values()) {
        properties.put(parameter.toString(), formOf(parameter).schema(definitions));
      }
      return Forms.define("lnet-keys", RecordForm.mappingOf(properties, List.of()), definitions);
    }
  }
}
