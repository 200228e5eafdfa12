package jcollect.collector.simulate;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.collector.helper.HelperBuild;
import jcollect.events.base.Environment;
import jcollect.events.base.Host;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/** Compiles the cache model with a front end, and the hook, on first use and for this machine. */
public final class SimulatorBuild {
  static final String HOOK_NAME = "jcollect-hook.so";
  static final String ANNOTATIONS_NAME = "jcollect-annotations.so";

  /** The cache model, which needs a front end to make a program. */
  private static final List<String> MODEL_SOURCES =
      inFolder(
          "model",
          "access.c access.h bits.h branches.c cache.c cache.h causes.c causes.h coherence.c"
              + " counts.c counts.h host.h ideal.c ideal.h log.c log.h memory.c model.h objects.c"
              + " objects.h open_regions.c owners.c paging.c paging.h paths.c paths.h play.c play.h"
              + " prefetch.h reuse.c reuse.h sets.h settings.c settings.h shadow.c shadow.h"
              + " sharing.c sharing.h sites.c sites.h skim.c skim.h table.c table.h thread.h"
              + " threads.c timing.c timing.h tuned.c");

  private static final List<String> TRANSLATOR_SOURCES =
      inFolder(
          "translator",
          "calls.c code.c dispatch.c mailbox.c mappings.c pages.c runtime.h signals.c system.c"
              + " tasks.c traces.c translator.h windows.c x86.c x86.h");
  private static final List<String> TOOL_SOURCES =
      inFolder(
          "valgrind",
          "fidelity.c host.c instrument.c main.c mappings.c opcodes.c symbols.c tool.h work.c");
  private static final List<String> OTHER_SOURCES =
      List.of("hook/hook.c", "hook/gate.h", "agent/annotations.h", "probe/probe.h");
  private static final List<String> ANNOTATION_SOURCES =
      List.of("agent/simulated.c", "agent/regions.c", "agent/itt.c");

  /** The routines of Valgrind's that the tool replaces. */
  private static final List<String> WRAPPED =
      List.of(
          "vgPlain_di_notify_mmap",
          "vgPlain_should_we_trace_this_child",
          "vgPlain_split_up_argv",
          "vgPlain_am_get_advisory",
          "vgPlain_am_get_advisory_client_simple",
          "vgPlain_am_extend_into_adjacent_reservation_client",
          "vgModuleLocal_am_barf_toolow",
          "do_minimal_initial_iropt_BB",
          "h_generic_calc_MAddF64",
          "h_generic_calc_MAddF32");

  private final Environment environment;
  private final Optional<Valgrind> valgrind;
  private final List<String> warningFlags;

  /** The translator where there is one, and otherwise our Valgrind tool. */
  public SimulatorBuild(Environment environment) {
    this(environment, Host.isArm() ? Optional.of(Valgrind.find(environment)) : Optional.empty());
  }

  /** Without a Valgrind, it is the translator. */
  SimulatorBuild(Environment environment, Optional<Valgrind> valgrind, String... warningFlags) {
    this.environment = environment;
    this.valgrind = valgrind;
    this.warningFlags = List.of(warningFlags);
  }

  /** Each front end that this machine can have, the usual one first. */
  public static List<SimulatorBuild> all(Environment environment) {
    SimulatorBuild usual = new SimulatorBuild(environment);
    return usual.valgrind.isPresent() || Valgrind.ifInstalled(environment).isEmpty()
        ? List.of(usual)
        : List.of(usual, new SimulatorBuild(environment, Valgrind.ifInstalled(environment)));
  }

  private static List<String> inFolder(String folder, String files) {
    return Stream.of(files.split(" ")).map(file -> folder + "/" + file).toList();
  }

  /** What keeps the simulator from running, as far as can be told without building it. */
  public static Optional<String> obstacle(Environment environment) {
    try {
      SimulatorBuild build = new SimulatorBuild(environment);
      if (HelperBuild.compiler(environment).isEmpty()) {
        build.helpers().ensure(environment); // It finds a prepared build, or says what is missing.
      }
      return Optional.empty();
    } catch (UserError e) {
      return Optional.of(e.observed() + "; " + e.remedy());
    }
  }

  /**
   * Returns the folder of the built helpers, building them if need be. Many may race to do it. They
   * serve any processor, and are fastest for this one.
   */
  public Path ensure(SimulatedProcessor usual) {
    return helpers().ensure(environment, "-DTUNED_SHAPE=" + new ModelSettings(usual).shape());
  }

  private HelperBuild helpers() {
    List<String> common =
        valgrind
            .map(found -> List.of("-isystem", OsText.name(found.headers())))
            .orElse(List.of("-DTRANSLATOR"));
    List<List<String>> commands = new ArrayList<>();
    for (List<String> own :
        valgrind
            .map(found -> List.of(toolArguments(found), hookArguments(), annotationArguments()))
            .orElse(List.of(translatorArguments(), annotationArguments()))) {
      commands.add(Stream.of(common, warningFlags, own).flatMap(List::stream).toList());
    }
    List<String> frontEnd = valgrind.isPresent() ? TOOL_SOURCES : TRANSLATOR_SOURCES;
    return new HelperBuild(
        "simulator",
        Stream.of(MODEL_SOURCES, frontEnd, ANNOTATION_SOURCES, OTHER_SOURCES)
            .flatMap(List::stream)
            .toList(),
        commands,
        HOOK_NAME,
        valgrind.map(found -> HelperBuild.stamp(found.library("coregrind"))).orElse(""),
        "put a working gcc with the C library's headers"
            + valgrind
                .map(found -> ", and Valgrind 3.17 or later (this is " + found.version() + "),")
                .orElse("")
            + " first on PATH");
  }

  private static List<String> withModel(List<String> frontEnd) {
    return Stream.concat(MODEL_SOURCES.stream(), frontEnd.stream())
        .filter(source -> source.endsWith(".c"))
        .map(OsText::baseName)
        .toList();
  }

  /**
   * It saves only the program's SSE registers, and its own routines stand in for the C library's.
   */
  private static List<String> translatorArguments() {
    List<String> arguments = new ArrayList<>(hookArguments());
    Collections.addAll(arguments, "-fvisibility=hidden", "-mno-avx", "-fno-strict-aliasing");
    Collections.addAll(arguments, "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-Wl,-z,now");
    arguments.addAll(withModel(TRANSLATOR_SOURCES));
    return arguments;
  }

  private static List<String> toolArguments(Valgrind valgrind) {
    String platform = valgrind.platform();
    List<String> arguments =
        new ArrayList<>(List.of("-o", valgrind.toolFile(), "-fno-strict-aliasing", "-fno-builtin"));
    Collections.addAll(
        arguments, "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-DVGO_linux", "-DVGA_" + platform);
    Collections.addAll(
        arguments, "-DVGP_" + platform + "_linux", "-DVGPV_" + platform + "_linux_vanilla");
    arguments.addAll(withModel(TOOL_SOURCES));
    Collections.addAll(arguments, "-static", "-nodefaultlibs", "-nostartfiles", "-u", "_start");
    arguments.add("-Wl,-Ttext-segment=" + valgrind.loadAddress());
    WRAPPED.forEach(routine -> arguments.add("-Wl,--wrap=" + routine));
    Collections.addAll(
        arguments,
        OsText.name(valgrind.library("coregrind")),
        OsText.name(valgrind.library("vex")),
        "-lgcc");
    if (Files.exists(valgrind.library("gcc-sup"))) {
      arguments.add(OsText.name(valgrind.library("gcc-sup")));
    }
    return arguments;
  }

  private static List<String> hookArguments() {
    return List.of(
        "-o",
        HOOK_NAME,
        "-DHOOK_NAME=\"" + HOOK_NAME + "\"",
        "-shared",
        "-fPIC",
        "-Wl,-z,initfirst",
        "hook.c",
        "-ldl");
  }

  private static List<String> annotationArguments() {
    List<String> arguments =
        new ArrayList<>(List.of("-o", ANNOTATIONS_NAME, "-shared", "-fPIC", "-fvisibility=hidden"));
    ANNOTATION_SOURCES.forEach(source -> arguments.add(OsText.baseName(source)));
    Collections.addAll(arguments, "-ldl", "-pthread");
    return arguments;
  }
}
