package jcollect.readers.annotate;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.PathSuffix;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Run;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.SystemPaths;
import jcollect.events.profile.WrongSources;

/** Finds the sources that a profile lacks in the folders that {@code -I} names, and below them. */
final class SourceSearch {
  private static final int MAX_DEPTH = 20;
  static final int MAX_ENTRIES = 500_000;

  private final Profile profile;
  private final List<String> folders;
  private final int mostFiles;
  private final List<Diagnostic> diagnostics = new ArrayList<>();
  private final Set<String> namedFiles = new HashSet<>();

  SourceSearch(Profile profile, List<String> folders, int mostFiles) {
    this.mostFiles = mostFiles;
    this.profile = profile;
    this.folders = folders;
  }

  /**
   * The profile's own sources, and what can be found of these others, or in place of doubtful ones.
   */
  Map<String, SourceText> complete(Set<String> files) {
    Map<String, SourceText> sources = new LinkedHashMap<>(profile.sources());
    Set<String> doubted = new HashSet<>(WrongSources.in(profile));
    sources.values().stream()
        .filter(SourceText::newerThanBinary)
        .forEach(source -> doubted.add(source.path()));
    List<String> lacking =
        files.stream()
            .filter(
                file -> !file.isEmpty() && (!sources.containsKey(file) || doubted.contains(file)))
            .toList();
    Set<String> found = new HashSet<>();
    Set<String> names = lacking.stream().map(OsText::baseName).collect(Collectors.toSet());
    List<String> unverified = new ArrayList<>();
    for (String folder : folders) {
      Map<String, List<String>> present = list(folder, names);
      for (String file : lacking) {
        List<String> closest =
            PathSuffix.closest(file, present.getOrDefault(OsText.baseName(file), List.of()));
        if (!found.contains(file) && isSameFile(file, closest, files)) {
          read(file, closest)
              .ifPresent(
                  source -> {
                    if (!source
                        .text()
                        .equals(
                            Optional.ofNullable(sources.get(file))
                                .map(SourceText::text)
                                .orElse(null))) {
                      found.add(file);
                      sources.put(file, source);
                      if (!profile.build().checksums().containsKey(file)) {
                        unverified.add(closest.get(0));
                      }
                    }
                  });
        }
      }
    }
    if (!unverified.isEmpty()) {
      diagnostics.add(
          Diagnostic.note(
              "Read now through -I, so it may not be the text that was compiled: "
                  + Names.some(unverified, 5)
                  + "."));
    }
    return sources;
  }

  /** A file that was found is not taken for one that another sampled file is closer to. */
  private static boolean isSameFile(String file, List<String> closest, Set<String> files) {
    if (closest.isEmpty()) {
      return false;
    }
    int shared = PathSuffix.shared(PathSuffix.parts(file), PathSuffix.parts(closest.get(0)));
    List<String> rivals =
        files.stream()
            .filter(other -> OsText.baseName(other).equals(OsText.baseName(file)))
            .toList();
    return (shared > 1 || !SystemPaths.isSystem(file))
        && PathSuffix.closest(closest.get(0), rivals).equals(List.of(file));
  }

  List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  private Optional<SourceText> read(String file, List<String> closest) {
    String md5 = profile.build().checksums().getOrDefault(file, "");
    List<SourceText> texts = new ArrayList<>();
    for (String found : closest) {
      try {
        long started = profile.run().startEpochMillis();
        long builtBy =
            started == Run.UNKNOWN_START || profile.sources().containsKey(file)
                ? Long.MAX_VALUE
                : started;
        texts.add(
            namedFiles.contains(found)
                ? SourceFile.readNamed(file, OsText.path(found), md5, builtBy)
                : SourceFile.read(file, OsText.path(found), md5, builtBy));
      } catch (IOException e) {
        diagnostics.add(
            Diagnostic.warning("Cannot read " + found + ": " + UserError.reason(e) + "."));
      }
    }
    Optional<SourceText> proven =
        texts.stream().filter(text -> !md5.isEmpty() && !text.failsChecksum()).findFirst();
    if (proven.isPresent() || texts.isEmpty()) {
      return proven;
    }
    if (texts.stream().map(SourceText::text).distinct().count() > 1) {
      diagnostics.add(
          Diagnostic.warning(
              Names.some(closest, 3)
                  + " match "
                  + file
                  + " equally, so none is shown. Give -I the right one's own folder."));
      return Optional.empty();
    }

    return Optional.of(texts.get(0));
  }

  /** By name, the files under a folder; or the one file that was named instead. */
  private Map<String, List<String>> list(String folder, Set<String> names) {
    Path top = OsText.path(folder);
    if (Files.isRegularFile(top)) {
      namedFiles.add(OsText.name(top));
      return Map.of(OsText.baseName(folder), List.of(OsText.name(top)));
    }
    if (!Files.isDirectory(top)) {
      throw new UserError(
          "cannot use -I " + folder,
          Files.exists(top) ? "it is not a folder" : "there is no such folder",
          "name a folder that holds the sources");
    }
    Map<String, List<String>> found = new HashMap<>();
    try {
      Files.walkFileTree(
          top.toRealPath(),
          Set.of(),
          names.isEmpty() ? 0 : MAX_DEPTH,
          new SimpleFileVisitor<>() {
            private int entries;
            private boolean tooDeep;

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              String name = OsText.name(file);
              if (names.contains(OsText.baseName(name)) && Files.isRegularFile(file)) {
                found.computeIfAbsent(OsText.baseName(name), n -> new ArrayList<>()).add(name);
              }
              if (attributes.isDirectory() && !names.isEmpty() && !tooDeep) {
                tooDeep = true;
                diagnostics.add(
                    Diagnostic.warning(
                        "-I "
                            + folder
                            + " was searched only to the limit of 20 levels. Name a deeper folder"
                            + " too."));
              }
              if (++entries < mostFiles) {
                return FileVisitResult.CONTINUE;
              }
              diagnostics.add(
                  Diagnostic.warning(
                      "-I "
                          + folder
                          + " was searched only to the limit of "
                          + String.format(Locale.ROOT, "%,d", mostFiles)
                          + " files. Name a smaller"
                          + " folder."));
              return FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw new UserError("cannot use -I " + folder, e, "name a folder that you can read");
    }
    found.values().forEach(Collections::sort);
    return found;
  }
}
