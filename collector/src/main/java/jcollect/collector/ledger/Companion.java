package jcollect.collector.ledger;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import jcollect.collector.helper.HelperBuild;
import jcollect.collector.record.Detail;
import jcollect.events.base.Environment;

/** The libraries of src/main/c/parallel, each compiled on first use. */
public enum Companion {
  OPENMP("openmp", List.of("teams.c", "gomp.c", "ompt.c"), List.of("teams.h")),
  MPI("mpi", List.of("mpi.c", "payload.c", "requests.c"), List.of("payload.h", "mpi_calls.h"));

  private final String word;
  private final String sources;
  private final String headers;

  Companion(String word, List<String> sources, List<String> headers) {
    this.word = word;
    this.sources = "ledger.c modules.c absent.c " + String.join(" ", sources);
    this.headers = "ledger.h " + String.join(" ", headers);
  }

  /** Those that were asked for. */
  public static List<Companion> of(Detail detail) {
    return Stream.of(values()).filter(each -> detail.runtimes().contains(each.word)).toList();
  }

  String word() {
    return word;
  }

  public String option() {
    return "-" + word;
  }

  String library() {
    return "libjcollect-" + word + ".so";
  }

  /** Returns the library. */
  public Path ensure(Environment environment) {
    return build(List.of()).ensure(environment).resolve(library());
  }

  HelperBuild build(List<String> warningFlags) {
    List<String> arguments = new ArrayList<>(warningFlags);
    Collections.addAll(arguments, "-o", library(), "-shared", "-fPIC", "-fvisibility=hidden");
    Collections.addAll(arguments, "-Wl,-z,now", "-Wl,-z,nodelete");
    Collections.addAll(arguments, sources.split(" "));
    Collections.addAll(arguments, "-ldl", "-pthread");
    return new HelperBuild(
        word + "-agent",
        Stream.of((sources + " " + headers).split(" ")).map(name -> "parallel/" + name).toList(),
        List.of(arguments),
        library(),
        "",
        "put a working gcc 7 or later, or clang, with the C library's headers first on PATH");
  }
}
