package jcollect.readers.recording;

import jcollect.events.profile.CodeModule;
import jcollect.events.profile.ModuleKind;

/**
 * A file as it was when a process mapped it.
 *
 * @param buildId empty where the kernel does not give it, or the file has none
 * @param inode 0 where unknown
 */
public record FileIdentity(String path, String buildId, long inode) {
  private static final String DELETED = " (deleted)";

  /** Code with no file: one of the bracketed names of {@link CodeModule}. */
  public static FileIdentity special(String name) {
    return new FileIdentity(name, "", 0);
  }

  public ModuleKind kind() {
    return ModuleKind.of(path);
  }

  /** Takes a name as the kernel gives it. */
  public static FileIdentity of(String name, String buildId, long inode) {
    if (ModuleKind.of(name) == ModuleKind.VDSO) {
      return special(name);
    }
    if (!name.startsWith("/") || isNamelessMemory(name)) {
      return special(CodeModule.GENERATED);
    }
    String path =
        name.endsWith(DELETED) ? name.substring(0, name.length() - DELETED.length()) : name;
    return new FileIdentity(path, buildId, inode);
  }

  private static boolean isNamelessMemory(String name) {
    return name.startsWith("//anon")
        || name.startsWith("/dev/zero")
        || name.startsWith("/anon_hugepage")
        || name.startsWith("/SYSV");
  }
}
