package jcollect.readers.recording;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.Privacy;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.SystemPaths;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.annotate.SourceFile;
import jcollect.readers.binary.symbols.Binary;
import org.jspecify.annotations.Nullable;

/** Puts the text of sampled files into the profile, each once. */
public final class Sources {
  private final ProfileWriter writer;
  private final boolean keepText;
  private final Set<String> seen = new HashSet<>();
  private final Map<String, Unconfirmed> unconfirmed = new TreeMap<>();

  /** A private file, which is stored only once it proves to have one of the program's routines. */
  private record Unconfirmed(SourceText source, Set<String> words) {}

  public Sources(ProfileWriter writer, boolean keepText) {
    this.writer = writer;
    this.keepText = keepText;
  }

  /** Takes a file, and a routine that is said to have code in it; empty if none is known. */
  public void keep(String name, String routine, @Nullable Binary binary, long builtMillis) {
    if (!name.isEmpty() && seen.add(name) && !SystemPaths.isSystem(name)) {
      read(name, binary, builtMillis);
    }
    Unconfirmed file = unconfirmed.get(name);
    if (file != null && !Collections.disjoint(file.words(), words(routine))) {
      unconfirmed.remove(name);
      writer.add(file.source());
    }
  }

  /** Names the files that are left unconfirmed. */
  public void finish() {
    for (String name : unconfirmed.keySet()) {
      leaveOut(
          name,
          "it is private, and mentions no routine that is said to be in it; if it is their"
              + " source, give jprof -I FILE");
    }
  }

  /** Fortran ignores letter case, and compilers add scopes and suffixes to a routine's name. */
  private static Set<String> words(String text) {
    Set<String> words = new HashSet<>(List.of(text.toLowerCase(Locale.ROOT).split("\\W+")));
    words.removeIf(word -> word.isEmpty() || Character.isDigit(word.charAt(0)));
    return words;
  }

  private void leaveOut(String name, String why) {
    writer.add(Diagnostic.note("The text of " + name + " is not stored: " + why + "."));
  }

  /** Where the text is not stored, its checksum is, for a file that {@code -I} finds later. */
  private void read(String name, @Nullable Binary binary, long binaryModifiedMillis) {
    String md5 = binary == null ? "" : binary.checksum(name);
    Path file = OsText.path(name);
    try {
      // A relative name comes of -fdebug-prefix-map. Only a checksum can vouch for a file of that
      // name.
      if (keepText && (name.startsWith("/") || !md5.isEmpty()) && Files.isRegularFile(file)) {
        SourceText source = SourceFile.read(name, file, md5, binaryModifiedMillis);
        boolean proven = !md5.isEmpty() && !source.failsChecksum();
        if (proven || (name.startsWith("/") && !Privacy.isPrivate(file))) {
          writer.add(source);
          return;
        } else if (name.startsWith("/")) {
          unconfirmed.put(name, new Unconfirmed(source, words(source.text())));
        }
      }
    } catch (IOException e) {
      leaveOut(name, UserError.reason(e));
    }
    if (!md5.isEmpty()) {
      writer.addChecksum(name, md5);
    }
  }
}
