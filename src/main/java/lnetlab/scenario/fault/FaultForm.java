package lnetlab.scenario.fault;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.scenario.spec.Form;
import lnetlab.scenario.spec.Forms;
import lnetlab.scenario.spec.RecordForm;
import lnetlab.scenario.spec.ScalarForm;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;

/** A fault is a mapping whose {@code kind} says which record has its other keys. */
public final class FaultForm implements Form {
  private final Form kinds =
      ScalarForm.choice("kind", List.of(FaultKind.values()), "kind of fault");

  private static RecordForm formOf(FaultKind kind) {
    return Forms.ofRecord(kind.rules().type());
  }

  @Override
  public Object read(Field field) {
    if (!field.get("kind").isPresent()) {
      field.place().lacks("kind", "delay");
    }
    if (kinds.read(field.get("kind")) instanceof FaultKind kind) {
      return formOf(kind)
          .readKeys(
              field.allowing(
                  Stream.concat(Stream.of("kind"), formOf(kind).keys().stream()).toList()));
    }
    // The stand-in keeps the later faults at their places.
    field.place().reject();
    return Forms.empty(FaultKind.values()[0].rules().type());
  }

  @Override
  public Object write(Object value) {
    FaultKind kind = ((Fault) value).kind();
    Map<String, Object> written = Document.map("kind", kinds.write(kind));
    written.putAll(formOf(kind).writeKeys(value));
    return written;
  }

  @Override
  public Map<String, Object> schema(Map<String, Object> definitions) {
    List<Object> cases = new ArrayList<>();
    for (FaultKind kind : FaultKind.values()) {
      Map<String, Object> named = Map.of("kind", Map.of("const", Names.of(kind)));
      cases.add(
          Document.map(
              "if",
              Map.of("properties", named),
              "then",
              Forms.define(
                  Names.of(kind) + "-keys",
                  formOf(kind).mappingSchema(named, definitions),
                  definitions)));
    }
    return Forms.define(
        "fault",
        Document.map(
            "type",
            "object",
            "required",
            List.of("kind"),
            "properties",
            Map.of("kind", kinds.schema(definitions)),
            "allOf",
            cases),
        definitions);
  }
}
