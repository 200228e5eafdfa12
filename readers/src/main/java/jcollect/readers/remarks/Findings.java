package jcollect.readers.remarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Remark;
import org.jspecify.annotations.Nullable;

/** Where one reading's remarks go, with the caches that its readers share. */
final class Findings {
  private static final int MAX_WARNINGS = 20;
  private static final int MAX_CACHED = 100_000;

  private final Predicate<String> wantedFile;
  private final Consumer<Remark> sink;
  private final Map<String, Boolean> wanted = new HashMap<>();
  private final Map<String, Wording> wordings = new HashMap<>();
  private final TextCache<String> names = TextCache.of(name -> name);
  private final TextCache<String> routines = TextCache.of(RoutineNames::of);
  private final List<Compilation> compilations = new ArrayList<>();
  private final List<Diagnostic> warnings = new ArrayList<>();
  private @Nullable String lastFile;
  private boolean lastWanted;
  private long count;
  private long warningCount;

  Findings(Predicate<String> wantedFile, Consumer<Remark> sink) {
    this.wantedFile = wantedFile;
    this.sink = sink;
  }

  /** The table of this name, read on first use. */
  Wording wording(String table) {
    return wordings.computeIfAbsent(table, Wording::new);
  }

  /** Files and other names, each as one string however often it occurs. */
  TextCache<String> names() {
    return names;
  }

  /** From symbols and signatures to routines' names. */
  TextCache<String> routines() {
    return routines;
  }

  boolean wants(String file) {
    if (file.equals(lastFile)) {
      return lastWanted;
    }
    Boolean answer = wanted.get(file);
    if (answer == null) {
      if (wanted.size() == MAX_CACHED) {
        wanted.clear();
      }
      answer = wantedFile.test(file);
      wanted.put(file, answer);
    }
    lastFile = file;
    lastWanted = answer;
    return answer;
  }

  void add(Draft draft) {
    count++;
    if (wants(draft.file)) {
      sink.accept(draft.remark());
    }
  }

  /** Passes the drafts on, and empties the list. */
  void drain(List<Draft> drafts) {
    int size = drafts.size();
    if (size > 0) {
      for (int i = 0; i < size; i++) {
        add(drafts.get(i));
      }
      drafts.clear();
    }
  }

  /** Counts a remark that is not wanted. */
  void skip() {
    count++;
  }

  long count() {
    return count;
  }

  void compiled(Compilation compilation) {
    compilations.add(compilation);
  }

  void warn(String text) {
    if (++warningCount <= MAX_WARNINGS) {
      warnAlways(text);
    }
  }

  void warnOnce(String text) {
    if (!warnings.contains(Diagnostic.warning(text))) {
      warnAlways(text);
    }
  }

  void warnAlways(String text) {
    warnings.add(Diagnostic.warning(text));
  }

  RemarkFiles.Found found() {
    if (warningCount > MAX_WARNINGS) {
      warnAlways((warningCount - MAX_WARNINGS) + " more warnings about remarks are not shown");
    }
    return new RemarkFiles.Found(count, List.copyOf(compilations), List.copyOf(warnings));
  }
}
