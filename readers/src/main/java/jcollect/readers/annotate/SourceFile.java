package jcollect.readers.annotate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import jcollect.events.base.OsText;
import jcollect.events.output.Privacy;
import jcollect.events.profile.SourceText;

/** Reads a source, and tells whether it can be the text that was compiled. */
public final class SourceFile {
  private static final int MAX_BYTES = 16 << 20;
  private static final long CLOCK_SLACK_MILLIS = 2000;

  /** Of compiled languages only: scripts and settings are where secrets are kept. */
  private static final Set<String> ENDINGS =
      Set.of(
          ("c i cc cp cpp cxx c++ ii cppm ixx cu cuh hip cl ispc upc m mm"
                  + " h hh hp hpp hxx h++ tcc txx tpp ipp icc inl inc def"
                  + " f for ftn fpp f77 f90 f95 f03 f08 f18 cuf fi fh fypp"
                  + " s sx asm y yy l ll rs go d zig swift adb ads pas nim chpl jl pyx pxd pxi")
              .split(" "));

  private SourceFile() {}

  /**
   * Reads a file that a binary or another tool's file names. That can be any file, so this throws
   * unless it is text with a source's ending, or has the compiler's checksum.
   *
   * @param name what the profile calls it
   * @param md5 the compiler's checksum, which overrules the file's date; or empty
   * @param builtByMillis a time by which the code had been compiled
   */
  public static SourceText read(String name, Path file, String md5, long builtByMillis)
      throws IOException {
    boolean namedAsSource = hasSourceEnding(file.toRealPath());
    if (namedAsSource || !md5.isEmpty()) {
      byte[] bytes = bytesOf(file);
      if (matches(bytes, md5).orElse(false) || (namedAsSource && !holdsNul(bytes))) {
        return text(name, file, bytes, md5, builtByMillis);
      }
    }
    throw new IOException("it does not look like source code; if it is, give jprof -I FILE");
  }

  /** Likewise for a file that the user has named, whatever it looks like. */
  static SourceText readNamed(String name, Path file, String md5, long builtByMillis)
      throws IOException {
    return text(name, file, bytesOf(file), md5, builtByMillis);
  }

  private static boolean hasSourceEnding(Path file) {
    String base = OsText.baseName(OsText.name(file)).toLowerCase(Locale.ROOT);
    // What a preprocessor or a template engine was given may have one more ending.
    String[] parts = base.replaceFirst("\\.(in|src|pp|m4)$", "").split("\\.", -1);
    return parts.length > 1 && !parts[0].isEmpty() && ENDINGS.contains(parts[parts.length - 1]);
  }

  private static byte[] bytesOf(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new IOException("it is over the limit of 16,777,216 bytes");
    }
    return Files.readAllBytes(file);
  }

  /** As binary files do near their start. */
  private static boolean holdsNul(byte[] bytes) {
    return OsText.decode(Arrays.copyOf(bytes, Math.min(bytes.length, 512))).indexOf(0) >= 0;
  }

  /** Empty if there is no checksum, or a policy forbids MD5. */
  private static Optional<Boolean> matches(byte[] bytes, String md5) {
    try {
      return md5.isEmpty()
          ? Optional.empty()
          : Optional.of(
              md5.equals(HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(bytes))));
    } catch (NoSuchAlgorithmException forbiddenByPolicy) {
      return Optional.empty();
    }
  }

  private static SourceText text(
      String name, Path file, byte[] bytes, String md5, long builtByMillis) throws IOException {
    Privacy.noteInput(file);
    Optional<Boolean> matches = matches(bytes, md5);
    boolean newer =
        matches.isEmpty()
            && Files.getLastModifiedTime(file).toMillis() - CLOCK_SLACK_MILLIS > builtByMillis;
    return new SourceText(name, OsText.decode(bytes), newer, !matches.orElse(true));
  }
}
