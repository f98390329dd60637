package lnetlab.model;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import lnetlab.packet.OpId;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("lnetlab");
  private static final String[] MODEL =
      Stream.of(
              "hash",
              "time",
              "history",
              "packet",
              "link",
              "kernel",
              "nic",
              "kfilnd",
              "lnet",
              "workload",
              "files",
              "memory",
              "host",
              "conduct",
              "check",
              "sim")
          .map(name -> "lnetlab." + name)
          .toArray(String[]::new);

  @Test
  void onlyOnePackageOfEachModuleKnowsAkka() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "lnetlab.fabric.actor", "lnetlab.node.actor", "lnetlab.cluster.actor")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("akka..")
        .check(CLASSES);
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
  void theDriverCannotReadWhichOperationItServes() {
    noClasses()
        .that()
        .resideInAnyPackage("lnetlab.kfilnd", "lnetlab.lnet")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "a method of OpId", call -> call.getTargetOwner().isEquivalentTo(OpId.class)))
        .check(CLASSES);
  }
}
