package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.check.Checker;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Cache;
import lnetlab.core.state.Constant;
import lnetlab.core.state.Copier;
import lnetlab.core.state.CopyOnWrite;
import lnetlab.core.state.Fields;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.Id;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.OnlyShown;
import lnetlab.core.state.Shared;
import lnetlab.core.state.State;
import lnetlab.engine.sim.World;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

/**
 * A search merges states that hash alike, and branches on copies. So a field that either leaves out
 * could make it clear a broken fix. This walks real states, field by field.
 */
class StateCoverageTest {
  private static final Path LEFT_OUT = Path.of("test/resources/not-hashed.txt");
  private static final int MOST_NESTED = 2;
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("lnetlab");

  /** The parts of worlds in mid-run, which between them use every class of state. */
  private static List<List<State>> samples() {
    List<List<State>> samples = new ArrayList<>();
    Stream.concat(
            Stream.of("lu-17271", "file-write-corruption", "cow-stale-tlb", "fork-bad-checksum")
                .map(Lab::file),
            Stream.concat(
                LongStream.range(0, 6).mapToObj(Generated::chaotic),
                Stream.of("tcp", "o2ib", "efa").map(StateCoverageTest::overConnections)))
        .forEach(
            lab -> {
              Checker checker = new Checker(lab.scenario(), false);
              World world = new World(lab.scenario(), checker);
              for (int left = 40; left > 0 && world.run(1 + (40 - left) / 4); left--) {
                samples.add(copyOf(world, checker));
              }
            });
    Scenario site = Scenario.load(Path.of("test/resources/busy-site.yaml"));
    Checker checker = new Checker(site, false);
    World world = new World(site, checker);
    while (world.run(5)) {
      samples.add(copyOf(world, checker));
    }
    return samples;
  }

  private static List<State> copyOf(World world, Checker checker) {
    return wholeCopyOf(Stream.concat(world.parts().stream(), Stream.of(checker)).toList());
  }

  private static List<State> wholeCopyOf(List<State> parts) {
    List<State> copy = parts.stream().map(new Copier()::copy).toList();
    ownAll(copy);
    return copy;
  }

  /** Goes as far as a step that changes everything would, which also forgets every kept hash. */
  private static void ownAll(List<State> parts) {
    try {
      // Owning a piece makes new holders of the pieces within it.
      for (int depth = 0; depth < MOST_NESTED; depth++) {
        forgetHashes(mutablePartsOf(parts, false));
      }
    } catch (ReflectiveOperationException failure) {
      throw new AssertionError(failure);
    }
  }

  @Test
  void changingAnyFieldChangesTheHash() throws ReflectiveOperationException {
    Set<Field> tried = new HashSet<>();
    Set<Field> noticed = new HashSet<>();
    Map<Class<?>, Object> records = new HashMap<>();
    for (List<State> parts : samples()) {
      long before = hash(parts);
      Set<Object> inReach = mutablePartsOf(parts, true);
      for (Object part : inReach) {
        for (Field field : part instanceof State ? Fields.of(part.getClass()) : List.<Field>of()) {
          if (Fields.isHashed(field) && !noticed.contains(field)) {
            Object old = field.get(part);
            if (old instanceof Record) {
              records.put(field.getType(), old);
            }
            Object other = old == null ? records.get(field.getType()) : otherThan(old);
            tried.add(field);
            field.set(part, other);
            forgetHashes(inReach);
            if (hashOrZero(parts) != before) {
              noticed.add(field);
            }
            field.set(part, old);
          }
        }
      }
    }
    // A field that is null in every sample fails, unless another of its type lends it a value.
    assertThat(tried)
        .hasSizeGreaterThan(100)
        .filteredOn(field -> !noticed.contains(field))
        .isEmpty();
  }

  @Test
  void aCopyHashesAlikeAndSharesNothingThatCanChange() throws ReflectiveOperationException {
    Set<Class<?>> seen = new HashSet<>();
    for (List<State> parts : samples()) {
      List<State> copy = wholeCopyOf(parts);
      Set<Object> originals = mutablePartsOf(parts, false);
      assertThat(hash(copy)).isEqualTo(hash(parts));
      assertThat(mutablePartsOf(copy, false).stream().filter(originals::contains)).isEmpty();
      originals.forEach(part -> seen.add(part.getClass()));
    }
    assertThat(
            CLASSES.stream()
                .filter(type -> type.isAssignableTo(State.class) && !type.isInterface())
                .map(JavaClass::reflect))
        .as("the classes of state that are in no sample")
        .filteredOn(type -> !seen.contains(type))
        .isEmpty();
  }

  /** Copies would hide an object with two owners, so this looks at the running world itself. */
  @Test
  void onlySharedStateHasSeveralOwners() throws ReflectiveOperationException {
    for (Lab lab :
        List.of(
            Lab.file("fork-incoming-data"),
            Lab.file("cow-stale-tlb"),
            Generated.chaotic(1),
            new Lab(Scenario.load(Path.of("test/resources/busy-site.yaml"))),
            Generated.chaotic(2))) {
      Checker checker = new Checker(lab.scenario(), false);
      World world = new World(lab.scenario(), checker);
      while (world.run(3)) {
        assertThat(mutablePartsOf(List.of(world.parts(), checker), false)).isNotEmpty();
      }
    }
  }

  /** Leaving a field out is a claim about the model, so it takes a second, deliberate step. */
  @Test
  void theFieldsThatAreLeftOutAreThoseThatWereAgreedOn() throws IOException {
    List<String> leftOut =
        CLASSES.stream()
            .flatMap(type -> type.getFields().stream())
            .filter(
                field ->
                    field.isAnnotatedWith(NotHashed.class)
                        || field.isAnnotatedWith(OnlyShown.class)
                        || field.isAnnotatedWith(Cache.class))
            .map(
                field ->
                    field.getOwner().getName().replaceFirst(".*\\.", "") + "." + field.getName())
            .sorted()
            .toList();
    assertThat(leftOut).containsExactlyInAnyOrderElementsOf(Files.readAllLines(LEFT_OUT));
  }

  @Test
  void everyFactHasAnIdOfItsOwn() {
    assertThat(
            CLASSES.stream()
                .filter(type -> type.isAssignableTo(Fact.class) && !type.isInterface())
                .map(type -> type.getAnnotationOfType(Id.class).value()))
        .hasSizeGreaterThan(40)
        .doesNotHaveDuplicates();
  }

  private static void forgetHashes(Set<Object> parts) {
    for (Object part : parts) {
      if (part instanceof CopyOnWrite<?> holder) {
        holder.own();
      }
    }
  }

  private static long hash(List<State> parts) {
    return new Hasher().addWhole(parts).value();
  }

  /** A summary that trips over a missing value has noticed it. */
  private static long hashOrZero(List<State> parts) {
    try {
      return hash(parts);
    } catch (NullPointerException noticed) {
      return 0;
    }
  }

  private static Object otherThan(Object value) {
    if (value instanceof Integer number) {
      return number + 1;
    } else if (value instanceof Long number) {
      return number ^ 1L << 50;
    } else if (value instanceof Enum<?> constant) {
      return constant.getDeclaringClass().getEnumConstants()[constant.ordinal() == 0 ? 1 : 0];
    }
    return value instanceof Boolean flag ? !flag : null;
  }

  /** Every object in reach that can change. It fails at one with two owners that is not shared. */
  private static Set<Object> mutablePartsOf(Object root, boolean onlyHashed)
      throws ReflectiveOperationException {
    Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Object> waiting = new ArrayList<>(List.of(root));
    while (!waiting.isEmpty()) {
      Object next = waiting.remove(waiting.size() - 1);
      if (next == null
          || next instanceof Constant
          || next instanceof Record
          || next instanceof Enum
          || next instanceof Number
          || next instanceof String
          || next instanceof Boolean
          || (next.getClass().isArray() && Array.getLength(next) == 0)) {
        continue;
      }
      if (!next.getClass().getName().contains("ImmutableCollections") && !found.add(next)) {
        assertThat(next).as("an object with two owners").isInstanceOf(Shared.class);
      } else if (next instanceof CopyOnWrite<?> holder) {
        waiting.add(holder.read());
      } else if (next instanceof State) {
        for (Field field : Fields.of(next.getClass())) {
          if (onlyHashed
              ? Fields.isHashed(field)
              : !field.isAnnotationPresent(Cache.class)
                  && !field.isAnnotationPresent(OnlyShown.class)) {
            waiting.add(field.get(next));
          }
        }
      } else {
        waiting.addAll(
            next instanceof Collection<?> items
                ? items
                : next instanceof Map<?, ?> map
                    ? map.values()
                    : next instanceof Object[] items ? Arrays.asList(items) : List.of());
      }
    }
    return found;
  }

  private static Lab overConnections(String net) {
    return Lab.of(
        "nodes: {n: {nid: 10.0.0.1@"
            + net
            + ", count: 2}}\nworkload: [{op: put, from: n-0, to: n-1, size: 1MiB, count: 2}]");
  }
}
