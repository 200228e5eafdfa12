package jcollect.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.FileDescriptor;
import java.io.PrintStream;
import java.util.List;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("jcollect");

  @Test
  void modulesFollowTheArrows() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("events")
        .definedBy("jcollect.events..")
        .layer("readers")
        .definedBy("jcollect.readers..")
        .layer("collector")
        .definedBy("jcollect.collector..")
        .layer("analysis")
        .definedBy("jcollect.analysis..")
        .layer("cli")
        .definedBy("jcollect.cli..")
        .whereLayer("events")
        .mayNotAccessAnyLayer()
        .whereLayer("readers")
        .mayOnlyAccessLayers("events")
        .whereLayer("collector")
        .mayOnlyAccessLayers("events", "readers")
        .whereLayer("analysis")
        .mayOnlyAccessLayers("events")
        .check(CODE);
  }

  @Test
  void aPackageIsNamedForItsModule() {
    assertEquals(
        List.of(
            "analysis analysis",
            "cli cli",
            "collector collector",
            "events events",
            "readers readers"),
        Shell.output(Shell.ROOT, "ls -d */src/main/java/jcollect/* | sed 's|/.*/| |'")
            .lines()
            .toList());
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("jcollect.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void onlyTheCollectorAndTheDemanglerTouchJna() {
    noClasses()
        .that(not(resideInAnyPackage("jcollect.collector..")))
        .and()
        .haveNameNotMatching(".*\\.Demangler(\\$.*)?")
        .should()
        .dependOnClassesThat(resideInAnyPackage("com.sun.jna.."))
        .check(CODE);
  }

  @Test
  void verdictsKnowNothingOfProfilesOrTables() {
    noClasses()
        .that(resideInAnyPackage("jcollect.analysis.verdict"))
        .should()
        .dependOnClassesThat(
            not(
                resideInAnyPackage(
                    "java..", "jcollect.analysis.verdict", "jcollect.analysis.stats")))
        .check(CODE);
  }

  @Test
  void onlyTheCommandsPrint() {
    noClasses()
        .that(not(resideInAnyPackage("jcollect.cli..")))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(FileDescriptor.class, PrintStream.class)
        .check(CODE);
  }
}
