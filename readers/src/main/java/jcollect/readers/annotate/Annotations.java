package jcollect.readers.annotate;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Build;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Remark;
import jcollect.events.profile.SourceText;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.remarks.RemarkFiles;

/** The remarks that belong to a profile's code, and what went wrong in finding them. */
public record Annotations(
    List<Remark> remarks, List<Compilation> compilations, List<Diagnostic> diagnostics) {

  /** Leaves out pipes, which can be read only once. */
  public static Annotations duringRecording(
      SampledCode code, List<ElfFile> binaries, List<String> logs) {
    return atRecording(
        code,
        binaries,
        logs.stream()
            .filter(
                log -> Files.isRegularFile(OsText.path(log)) || Files.isDirectory(OsText.path(log)))
            .toList());
  }

  /** The run is over, so a log that cannot be read is only a warning. */
  public static Annotations atRecording(
      SampledCode code, List<ElfFile> binaries, List<String> logs) {
    RemarkJoin join = new RemarkJoin(code);
    for (ElfFile binary : binaries) {
      if (!binary.hasChanged()) {
        join.add(RemarkFiles.readCcff(binary, join::wants, join));
      }
    }
    for (String log : logs) {
      try {
        join.add(RemarkFiles.read(log, join::wants, join));
      } catch (UserError e) {
        join.add(
            Diagnostic.warning(
                "Cannot read -remarks "
                    + log
                    + ": "
                    + e.observed()
                    + ". Give it to jprof instead."));
      }
    }
    return join.result();
  }

  /** A profile with the remarks of some logs added, and the sources that some folders hold. */
  public static Profile afterwards(Profile profile, List<String> logs, List<String> folders) {
    SampledCode code = SampledCode.of(profile);
    RemarkJoin join = new RemarkJoin(code);
    logs.forEach(log -> join.add(RemarkFiles.read(log, join::wants, join)));
    Annotations found = join.result();
    Build build =
        profile
            .build()
            .withRemarks(
                union(profile.build().remarks(), found.remarks()),
                union(profile.build().compilations(), found.compilations()));
    Set<String> files = new TreeSet<>(code.files());
    build.remarks().forEach(remark -> files.add(remark.file()));
    SourceSearch search = new SourceSearch(profile, folders, SourceSearch.MAX_ENTRIES);
    Map<String, SourceText> sources = search.complete(files);
    return profile.annotated(sources, build, union(found.diagnostics(), search.diagnostics()));
  }

  private static <T> List<T> union(List<T> first, List<T> second) {
    return first.isEmpty()
        ? second
        : Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
