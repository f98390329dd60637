package lnetlab.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import lnetlab.app.workload.Payload;
import lnetlab.io.Json;
import lnetlab.io.Units;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.ExpectSpec;
import lnetlab.scenario.spec.FabricSpec;
import lnetlab.scenario.spec.FilesSpec;
import lnetlab.scenario.spec.Forms;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.LnetSpec;
import lnetlab.scenario.spec.MemorySpec;
import lnetlab.scenario.spec.NidList;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.ProcessSpec;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;
import lnetlab.scenario.yaml.Origin;
import org.jspecify.annotations.Nullable;

/** All that a scenario file says. It is immutable: {@link #edit} gives a new one. */
public record ScenarioFile(
    @Key(name = "$schema") @Nullable String schema,
    @Key(least = 1, most = ScenarioFile.FORMAT) @Nullable Integer version,
    @Nullable String name,
    @Nullable String description,
    @Key(as = Scalar.SEED) @Nullable Long seed,
    @Nullable When until,
    @Key(as = Scalar.POSITIVE_DURATION, help = "How long a site has to finish and recover.")
        @Nullable Long settle,
    @Nullable Payload payload,
    @Nullable DriverSpec driver,
    LnetSpec lnet,
    @Key(keys = Scalar.NAME, required = "{server: {nid: 17@kfi}}") Map<String, NodeSpec> nodes,
    @Key(
            keys = Scalar.NAME,
            as = Scalar.NIDS,
            ifEmpty = "a switch needs a NID",
            help = "The NIDs that are plugged into each.")
        Map<String, List<NidList>> switches,
    FabricSpec fabric,
    FilesSpec files,
    MemorySpec memory,
    @Key(keys = Scalar.NAME) Map<String, ProcessSpec> processes,
    List<String> order,
    List<OperationSpec> workload,
    List<CommandEntry> commands,
    List<Fault> faults,
    @Nullable ChaosSpec chaos,
    @Nullable ExpectSpec expect) {
  /** The version of the file format. */
  public static final int FORMAT = 1;

  /** The parts of a file that programs change, while they do. */
  public static final class Draft {
    public @Nullable Integer version;
    public @Nullable String name;
    public @Nullable String description;
    public @Nullable Long seed;
    public @Nullable When until;
    public @Nullable Payload payload;
    public @Nullable DriverSpec driver;
    public LnetSpec lnet;
    public FabricSpec fabric;
    public FilesSpec files;
    public @Nullable ChaosSpec chaos;
    public @Nullable ExpectSpec expect;
    public final Map<String, NodeSpec> nodes;
    public final Map<String, List<NidList>> switches;
    public final List<String> order;
    public final List<OperationSpec> workload;
    public final List<CommandEntry> commands;
    public final List<Fault> faults;

    private Draft(ScenarioFile file) {
      version = file.version;
      files = file.files;
      fabric = file.fabric;
      switches = new LinkedHashMap<>(file.switches);
      name = file.name;
      description = file.description;
      seed = file.seed;
      until = file.until;
      payload = file.payload;
      driver = file.driver;
      lnet = file.lnet;
      chaos = file.chaos;
      expect = file.expect;
      nodes = new LinkedHashMap<>(file.nodes);
      order = new ArrayList<>(file.order);
      workload = new ArrayList<>(file.workload);
      commands = new ArrayList<>(file.commands);
      faults = new ArrayList<>(file.faults);
    }
  }

  /** A file that says nothing yet. */
  public static ScenarioFile empty() {
    return Forms.empty(ScenarioFile.class);
  }

  /** Notes the problems at the field's place, and has stand-ins for them. */
  static ScenarioFile read(Field top) {
    Field version = top.get("version");
    if (version.parse(text -> Units.whole(text, 1, Integer.MAX_VALUE)).orElse(1L) > FORMAT) {
      version
          .place()
          .problem("this lnetlab reads version " + FORMAT + "; the file needs a newer one");
      top.place().throwIfBad();
    }
    return Forms.read(ScenarioFile.class, top);
  }

  public ScenarioFile edit(Consumer<Draft> change) {
    Draft draft = new Draft(this);
    change.accept(draft);
    return new ScenarioFile(
        schema,
        draft.version,
        draft.name,
        draft.description,
        draft.seed,
        draft.until,
        settle,
        draft.payload,
        draft.driver,
        draft.lnet,
        Collections.unmodifiableMap(draft.nodes),
        Collections.unmodifiableMap(draft.switches),
        draft.fabric,
        draft.files,
        memory,
        processes,
        List.copyOf(draft.order),
        List.copyOf(draft.workload),
        List.copyOf(draft.commands),
        List.copyOf(draft.faults),
        draft.chaos,
        draft.expect);
  }

  public Document toDocument(Origin origin) {
    return Document.of(origin, Forms.ofRecord(ScenarioFile.class).writeKeys(this));
  }

  public String toYaml() {
    return toDocument(Origin.named("")).toYaml();
  }

  /** The JSON Schema of scenario files. */
  public static String jsonSchema() {
    Map<String, Object> definitions = new TreeMap<>();
    Map<String, Object> schema =
        Document.map(
            "$schema", "http://json-schema.org/draft-07/schema#", "title", "lnetlab scenario");
    schema.putAll(Forms.ofRecord(ScenarioFile.class).mappingSchema(Map.of(), definitions));
    schema.put("definitions", definitions);
    return Json.pretty(schema);
  }
}
