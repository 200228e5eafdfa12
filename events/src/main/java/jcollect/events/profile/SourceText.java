package jcollect.events.profile;

import java.util.List;

/**
 * A sampled source file as it was during the run.
 *
 * @param text every byte of the file, decoded by {@code OsText}
 * @param newerThanBinary whether it was edited after the build, so that lines may have moved
 * @param failsChecksum whether the debug information proves that the compiler saw another text
 */
public record SourceText(String path, String text, boolean newerThanBinary, boolean failsChecksum) {
  private static final String BYTE_ORDER_MARK = "\ufeff";

  public SourceText(String path, String text, boolean newerThanBinary) {
    this(path, text, newerThanBinary, false);
  }

  /** Split anew at each call. Element 0 is line 1. */
  public List<String> lines() {
    return (text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text).lines().toList();
  }
}
