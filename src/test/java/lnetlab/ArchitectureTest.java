package lnetlab;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.PartPort;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("lnetlab");

  /**
   * Each package may use only those before it, and goes with the longest name that it starts with.
   * The drivers all lie in one layer.
   */
  private static final List<String> LAYERS =
      List.of(
          """
          core net fabric kernel release lnd nic driver lnet app.workload rpc app memory host node result io
          scenario.yaml scenario.spec scenario.plan scenario.fault scenario check explain
          engine.run engine.sim whatif engine shrink explain.story
          logs logs.incident logs.lnet logs.dk output logs.diagnosis logs.driver logs.efalnd config api cli"""
              .split("\\s+"));

  private static final List<String> DRIVERS = Drivers.all().stream().map(Driver::name).toList();

  private static final String[] MODEL =
      Stream.concat(
              DRIVERS.stream(),
              Stream.of(
                  "core",
                  "net",
                  "kernel",
                  "release",
                  "lnd",
                  "nic",
                  "lnet",
                  "app",
                  "rpc",
                  "memory",
                  "host",
                  "check",
                  "explain",
                  "whatif",
                  "engine.run",
                  "engine.sim"))
          .map(name -> "lnetlab." + name + "..")
          .toArray(String[]::new);

  private static int layerOf(JavaClass type) {
    String name = type.getPackageName().replaceAll(String.join("|", DRIVERS), "driver") + ".";
    return LAYERS.indexOf(
        LAYERS.stream()
            .filter(layer -> name.startsWith("lnetlab." + layer + "."))
            .max(Comparator.comparingInt(String::length))
            .orElseThrow(() -> new AssertionError(name + " has no layer")));
  }

  @Test
  void eachFolderUsesOnlyThoseBeneathIt() {
    assertThat(
            CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("lnetlab."))
                .filter(use -> layerOf(use.getTargetClass()) > layerOf(use.getOriginClass()))
                .map(Object::toString))
        .isEmpty();
  }

  @Test
  void noClassNameIsUsedTwice() {
    assertThat(CLASSES.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("lnetlab.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  /** That covers the driver itself, its part of {@code logs}, and any class with it in its name. */
  @Test
  void onlyFoldersAndFilesThatAreNamedForADriverUseAnythingNamedForIt() {
    for (String driver : DRIVERS) {
      DescribedPredicate<JavaClass> named =
          DescribedPredicate.describe(
              "are named for " + driver,
              type -> type.getName().toLowerCase(Locale.ROOT).contains(driver));
      noClasses()
          .that(DescribedPredicate.not(named))
          .should()
          .dependOnClassesThat(named)
          .check(CLASSES);
    }
  }

  /** The classes above leave out the tests, and the constants that the compiler copies. */
  @Test
  void noOtherSourceFileImportsAnythingNamedForADriver() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String root : List.of("fabric/src", "node/src", "src/main", "src/test")) {
      try (Stream<Path> files = Files.walk(Path.of("..", root))) {
        files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
      }
    }
    assertThat(sources).hasSizeGreaterThan(100);
    for (Path source : sources) {
      String path = source.toString().toLowerCase(Locale.ROOT);
      assertThat(Files.readAllLines(source).stream().filter(line -> line.startsWith("import ")))
          .as(path)
          .noneMatch(
              line ->
                  DRIVERS.stream()
                      .anyMatch(
                          driver ->
                              line.toLowerCase(Locale.ROOT).contains(driver)
                                  && !path.contains(driver)));
    }
  }

  @Test
  void onlyOnePackageOfEachModuleKnowsAkka() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "lnetlab.fabric.actor", "lnetlab.node.actor", "lnetlab.engine.cluster.actor")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("akka..")
        .check(CLASSES);
  }

  @Test
  void eachActorHasAProtocolOfItsOwn() {
    assertThat(CLASSES.stream().filter(type -> type.isAssignableTo("akka.actor.typed.Behavior")))
        .hasSizeGreaterThan(8)
        .allSatisfy(
            actor ->
                assertThat(actor.getSuperclass().orElseThrow().getName())
                    .endsWith("<" + actor.getName() + "$Command>"));
  }

  /**
   * It follows each message's fields, and what each port takes, into every class that a field could
   * hold.
   */
  @Test
  void noMessageHoldsAnythingThatCanChange() {
    Set<JavaClass> seen = new HashSet<>();
    Deque<JavaClass> waiting = new ArrayDeque<>();
    CLASSES.stream()
        .filter(
            type ->
                type.getPackageName().endsWith(".actor") && type.getSimpleName().equals("Command"))
        .forEach(waiting::add);
    CLASSES.stream()
        .filter(type -> type.isInterface() && type.isAssignableTo(PartPort.class))
        .flatMap(port -> port.getMethods().stream())
        .forEach(
            method -> {
              assertThat(method.getRawReturnType().getName())
                  .as(method.getFullName())
                  .isEqualTo("void");
              method
                  .getParameterTypes()
                  .forEach(type -> waiting.addAll(type.getAllInvolvedRawTypes()));
            });
    while (!waiting.isEmpty()) {
      JavaClass type = waiting.remove();
      if (!type.getPackageName().startsWith("lnetlab")) {
        assertThat(type.isAssignableTo(Collection.class) && !type.isInterface())
            .as(type + " is a mutable collection")
            .isFalse();
      } else if (seen.add(type) && !type.isEnum()) {
        assertThat(type.isRecord() || type.isInterface()).as(type + " is a record").isTrue();
        assertThat(type.isAssignableTo(State.class)).as(type + " is state").isFalse();
        waiting.addAll(type.getAllSubclasses());
        for (JavaField field : type.getFields()) {
          if (!field.getModifiers().contains(JavaModifier.STATIC)) {
            waiting.addAll(field.getType().getAllInvolvedRawTypes());
          }
        }
      }
    }
    assertThat(seen)
        .extracting(JavaClass::getSimpleName)
        .contains("Call", "Opening", "PeerEntry", "Packet", "NodePlan");
  }

  @Test
  void theModelHasNoThreadsClocksInputOutputOrUnseededRandomness() {
    noClasses()
        .that()
        .resideInAnyPackage(MODEL)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.io..",
            "java.nio.file..",
            "java.net..",
            "java.time..",
            "java.util.concurrent..",
            "java.security..",
            "org.slf4j..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, Random.class, SplittableRandom.class, UUID.class)
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Math.class, "random")
        .check(CLASSES);
  }

  @Test
  void neitherADriverNorLnetCanReadWhichOperationItServes() {
    noClasses()
        .that()
        .resideInAnyPackage(
            Stream.concat(DRIVERS.stream(), Stream.of("lnet"))
                .map(name -> "lnetlab." + name + "..")
                .toArray(String[]::new))
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "a method of OpId", call -> call.getTargetOwner().isEquivalentTo(OpId.class)))
        .check(CLASSES);
  }
}
