package jcollect.events.profile;

import java.util.List;
import java.util.Map;

/**
 * What the compiler made of the sampled code, and said of it.
 *
 * @param remarks each with the path of the sampled file that it was matched to
 * @param compilations those that came with the remarks; debug information's are in the locations
 * @param checksums by path, the MD5 in hexadecimal that debug information gives for a source
 */
public record Build(
    List<Remark> remarks,
    List<Compilation> compilations,
    List<MachineCode> code,
    Map<String, String> checksums,
    List<RoutineAlias> aliases) {
  public static final Build UNKNOWN =
      new Build(List.of(), List.of(), List.of(), Map.of(), List.of());

  public Build withRemarks(List<Remark> newRemarks, List<Compilation> newCompilations) {
    return new Build(newRemarks, newCompilations, code, checksums, aliases);
  }

  public Build withoutCode() {
    return new Build(remarks, compilations, List.of(), checksums, aliases);
  }
}
