package jcollect.readers.remarks;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jcollect.events.base.UserError;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Remark;
import jcollect.readers.binary.elf.ElfFile;

/**
 * Reads compilers' remarks as a stream, in the order of the log, with repeats.
 *
 * <p>Where {@code -Minfo} text does not show the file, the remark's is empty and its routine is the
 * one that holds the line. Where it shows neither, as for code inlined from nobody knows where,
 * both are empty. A routine has template arguments only if the compiler printed them in words.
 */
public final class RemarkFiles {
  private RemarkFiles() {}

  /**
   * What a reading found besides remarks.
   *
   * @param remarks how many there were, wanted or not
   */
  public record Found(long remarks, List<Compilation> compilations, List<Diagnostic> warnings) {}

  /**
   * Reads a log, a report, a gzipped one, an ELF file with CCFF, or a folder of these, each known
   * by its content. If there are no remarks, a warning says how to get some.
   *
   * @param fileOrFolder an {@link OsText} name; it may be a pipe
   * @param wantedFile is given a file as the compiler spelt it, or empty text if it is unknown
   * @throws UserError if it cannot be read
   */
  public static Found read(
      String fileOrFolder, Predicate<String> wantedFile, Consumer<Remark> sink) {
    Findings findings = new Findings(wantedFile, sink);
    try {
      new Inputs(findings).read(fileOrFolder);
    } catch (IOException e) {
      throw new UserError(
          "cannot read remarks from " + fileOrFolder,
          e,
          "name a build log, a compiler's report, or a folder of them");
    }
    if (findings.count() == 0) {
      findings.warnAlways(
          "found no compiler remarks in "
              + fileOrFolder
              + ". Looked for the text and records of gcc and clang, -Minfo text, Intel's reports"
              + " and CCFF. To make them, compile with optimisation and -fopt-info-vec-all or"
              + " -fsave-optimization-record (gcc), -Rpass=. -Rpass-missed=. -Rpass-analysis=. or"
              + " -fsave-optimization-record (clang, flang), -Minfo=all (NVIDIA, PGI) or"
              + " -qopt-report=3 (Intel), and keep standard error in the log: make 2>&1 | tee"
              + " build.log");
    }
    return findings.found();
  }

  /** Reads a binary's {@code .CCFF} section, if it has one. Damage is a warning. */
  public static Found readCcff(
      ElfFile binary, Predicate<String> wantedFile, Consumer<Remark> sink) {
    if (!binary.has(CcffNotes.SECTION)) {
      return new Found(0, List.of(), List.of());
    }
    Findings findings = new Findings(wantedFile, sink);
    CcffNotes.read(binary, findings);
    return findings.found();
  }
}
