package dev.loopopt;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the packages to the layers that docs/architecture.md describes. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.loopopt");

  /** From the bottom up. */
  private static final List<String> LAYERS =
      List.of("ir", "analysis", "transform", "vector", "plan", "bytecode");

  @Test
  void noLayerUsesOneAboveIt() {
    for (int above = 1; above < LAYERS.size(); above++) {
      forbid(LAYERS.subList(0, above), LAYERS.subList(above, above + 1));
    }
  }

  @Test
  void sharedPackagesUseNoLayer() {
    forbid(List.of("options", "remark", "support"), LAYERS);
  }

  @Test
  void onlyTheBytecodePackageUsesBytecodeLibraries() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.loopopt.bytecode..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.objectweb.asm..", "net.bytebuddy..")
        .check(CLASSES);
  }

  @Test
  void standardOutputIsLeftToTheApplication() {
    noClasses().should().accessField(System.class, "out").check(CLASSES);
  }

  private static void forbid(List<String> users, List<String> used) {
    noClasses()
        .that()
        .resideInAnyPackage(patterns(users))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(patterns(used))
        .check(CLASSES);
  }

  private static String[] patterns(List<String> packages) {
    return packages.stream().map(name -> "dev.loopopt." + name + "..").toArray(String[]::new);
  }
}
