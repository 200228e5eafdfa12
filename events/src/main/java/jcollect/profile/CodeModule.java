package jcollect.profile;

/**
 * An executable or library; or, with a name in brackets, code that has no file.
 *
 * @param buildId lower-case hexadecimal, or empty
 */
public record CodeModule(String path, String buildId) {
  public static final String KERNEL = "[kernel]";
  public static final String VDSO = "[vdso]";
  public static final String GENERATED = "[generated code]";
  public static final String UNKNOWN = "[unknown]";

  public boolean isFile() {
    return !path.startsWith("[");
  }
}
