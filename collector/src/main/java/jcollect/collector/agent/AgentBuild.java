package jcollect.collector.agent;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import jcollect.collector.helper.HelperBuild;
import jcollect.events.base.Environment;

/** Compiles the agent on first use, to match this machine's C library. */
public final class AgentBuild {
  public static final String LIBRARY = "libjcollect-agent.so";

  private static final List<String> SOURCES =
      List.of(
          "agent.c",
          "spans.c",
          "counters.c",
          "counts.c",
          "regions.c",
          "itt.c",
          "probes.c",
          "patches.c",
          "signals.c",
          "thunks.c");
  private static final List<String> HEADERS = List.of("agent.h", "counters.h", "thunks.h");

  private AgentBuild() {}

  /** Returns the library. */
  public static Path ensure(Environment environment) {
    return of(List.of()).ensure(environment).resolve(LIBRARY);
  }

  static HelperBuild of(List<String> warningFlags) {
    List<String> arguments = new ArrayList<>(warningFlags);
    Collections.addAll(arguments, "-o", LIBRARY, "-shared", "-fPIC", "-fvisibility=hidden");
    // Probes run while the program's vector registers are live, so nothing may touch those: not
    // our code, nor a library routine that the compiler or the loader slips in.
    Collections.addAll(
        arguments,
        "-mgeneral-regs-only",
        "-fno-builtin",
        "-fno-stack-protector",
        "-U_FORTIFY_SOURCE",
        "-Wl,-z,now",
        "-Wl,-z,initfirst",
        "-Wl,-z,nodelete");
    arguments.addAll(SOURCES);
    Collections.addAll(arguments, "-ldl", "-pthread");
    return new HelperBuild(
        "agent",
        Stream.concat(SOURCES.stream(), HEADERS.stream()).map(name -> "agent/" + name).toList(),
        List.of(arguments),
        LIBRARY,
        "",
        "put a working gcc 7 or later, or clang, with the C library's headers first on PATH");
  }
}
