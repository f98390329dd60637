package lnetlab.whatif;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.app.workload.Payload;
import lnetlab.io.Names;
import lnetlab.memory.MemorySettings;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.MemorySpec;
import org.jspecify.annotations.Nullable;

/** Values for some of the settings under {@code memory}, to be tried on every node. */
record MemoryChoice(List<Enum<?>> values) {
  static final MemoryChoice NONE = new MemoryChoice(List.of());

  /** Each setting's values. */
  static final List<List<Enum<?>>> SETTINGS =
      List.of(
          List.of(MemorySettings.Fork.values()),
          List.of(MemorySettings.Dma.values()),
          List.of(MemorySettings.Mapping.values()),
          List.of(MemorySettings.Cow.values()),
          List.of(MemorySettings.Cache.values()));

  static String keyOf(Enum<?> value) {
    return Names.of(value.getDeclaringClass().getSimpleName());
  }

  static Stream<MemorySettings> settingsOf(Scenario scenario) {
    return scenario.plans().stream()
        .flatMap(plan -> Stream.ofNullable(plan.memory()))
        .map(memory -> memory.settings());
  }

  /** Whether every node with processes has that value already. */
  static boolean isInForce(Enum<?> value, Scenario scenario) {
    return settingsOf(scenario)
        .allMatch(
            own ->
                List.of(own.fork(), own.dma(), own.mapping(), own.cow(), own.cache())
                    .contains(value));
  }

  MemoryChoice and(Enum<?> value) {
    return new MemoryChoice(Stream.concat(values.stream(), Stream.of(value)).toList());
  }

  Scenario appliedTo(Scenario scenario) {
    return scenario.edit(
        draft -> {
          // Real bytes give the same verdicts, far more slowly.
          draft.payload = Payload.SYMBOLIC;
          draft.nodes.replaceAll((name, node) -> node.withMemory(over(node.memory())));
        });
  }

  private MemorySpec over(MemorySpec old) {
    return new MemorySpec(
        old.kernel(),
        pick(MemorySettings.Fork.class, old.fork()),
        pick(MemorySettings.Dma.class, old.dma()),
        pick(MemorySettings.Mapping.class, old.mapping()),
        pick(MemorySettings.Cow.class, old.cow()),
        pick(MemorySettings.Cache.class, old.cache()));
  }

  private <E> @Nullable E pick(Class<E> setting, @Nullable E old) {
    return values.stream().filter(setting::isInstance).map(setting::cast).findFirst().orElse(old);
  }

  /** As a scenario spells it. */
  Map<String, String> asKeys() {
    Map<String, String> keys = new LinkedHashMap<>();
    values.forEach(value -> keys.put(keyOf(value), Names.of(value)));
    return keys;
  }

  @Override
  public String toString() {
    return values.stream()
        .map(value -> keyOf(value) + ": " + Names.of(value))
        .collect(Collectors.joining(" with "));
  }
}
