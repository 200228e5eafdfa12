package jcollect.analysis.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Remark;
import jcollect.events.profile.RoutineName;
import jcollect.events.profile.SourceText;

/** A profile's remarks, each with the loop that it concerns. */
public final class Commentary {
  /**
   * A remark in its place.
   *
   * @param routine the remark's own, or else the one that the source shows around it
   * @param moot whether it says only that the loop around a vectorised one is not vectorised too
   */
  public record Placed(Remark remark, String routine, Optional<Loop> loop, boolean moot) {
    /** The line under which a listing shows it. */
    public int anchor() {
      return loop.isPresent() && remark.subject() != Remark.Subject.STATEMENT
          ? loop.get().line()
          : remark.line();
    }
  }

  private static final Pattern INCLUDED = Pattern.compile("(?i)\\.(h\\w*|i\\w*|fh|tcc|cuh)$");

  private final Outlines outlines;
  private final Copies copies;
  private final Map<List<String>, Boolean> foreign = new HashMap<>();
  private final Map<String, List<Remark>> remarksByFile = new LinkedHashMap<>();
  private final Map<String, List<Placed>> placedByFile = new HashMap<>();
  private final Map<String, Map<Integer, List<Placed>>> anchoredByFile = new HashMap<>();

  public Commentary(Profile profile, Outlines outlines) {
    this.outlines = outlines;
    copies = new Copies(profile, outlines);
    Map<String, Set<String>> homes = new HashMap<>();
    for (Remark given : profile.build().remarks()) {
      Remark remark =
          given.isMinfo()
                  && !INCLUDED.matcher(given.file()).find()
                  && !isInItsRoutine(given, given.file())
              ? rehomed(given, profile, homes)
              : given;
      remark = copies.callOf(remark).map(remark::at).orElse(remark);
      remarksByFile.computeIfAbsent(remark.file(), file -> new ArrayList<>()).add(remark);
    }
  }

  private boolean isInItsRoutine(Remark remark, String file) {
    return outlines
        .of(file)
        .flatMap(outline -> outline.routineAt(remark.line()))
        .filter(routine -> RoutineName.mayBeSame(routine.name(), remark.routine()))
        .isPresent();
  }

  /**
   * {@code -Minfo} may name the file that includes a routine's own, and under a parallel make
   * another one altogether. A source that has that routine at that line settles it. Failing that,
   * the remark has no file if the named one never mentions its routine.
   */
  private Remark rehomed(Remark remark, Profile profile, Map<String, Set<String>> homes) {
    if (homes.isEmpty()) {
      profile.locations().stream()
          .flatMap(location -> location.frames().stream())
          .forEach(
              frame ->
                  homes
                      .computeIfAbsent(RoutineName.bare(frame.routine()), name -> new TreeSet<>())
                      .add(frame.routineFile()));
    }
    List<String> files =
        homes.getOrDefault(RoutineName.bare(remark.routine()), Set.of()).stream()
            .filter(file -> isInItsRoutine(remark, file))
            .toList();
    return files.size() == 1
        ? remark.in(files.get(0), remark.routine())
        : isForeign(remark, profile) ? remark.in("", remark.routine()) : remark;
  }

  /** Fortran's main program, an operator or a lambda need not be named as the compiler names it. */
  private boolean isForeign(Remark remark, Profile profile) {
    SourceText source = profile.sources().get(remark.file());
    String name = RoutineName.bare(remark.routine());
    return source != null
        && name.matches("(?i)(?!main$)[a-z]\\w*")
        && foreign.computeIfAbsent(
            List.of(remark.file(), name),
            key -> !Pattern.compile(name, Pattern.CASE_INSENSITIVE).matcher(source.text()).find());
  }

  public List<Placed> all() {
    return remarksByFile.keySet().stream().flatMap(file -> inFile(file).stream()).toList();
  }

  /** The remarks that stand under a line: those of the loop that starts there, and its own. */
  public List<Remark> at(String file, int line) {
    return at(file, line, any -> true);
  }

  /** Only those on the copies that some routines have, which are known by their full names. */
  public List<Remark> at(String file, int line, Predicate<String> routine) {
    return ofCopies(file, line, routine).stream().map(Placed::remark).toList();
  }

  /** Whether a remark is on the copy that a routine has, as far as can be told. */
  public boolean concerns(Placed placed, String routine) {
    return !copies.isElsewhere(
        placed.remark(), symbols(placed.remark().file(), placed.anchor(), routine::equals));
  }

  private Set<String> symbols(String file, int line, Predicate<String> routine) {
    Optional<Loop> loop =
        outlines
            .of(file)
            .flatMap(outline -> outline.loopAt(line))
            .filter(own -> own.line() == line);
    return copies.symbols(
        file,
        loop.map(Loop::firstLine).orElse(line),
        loop.map(Loop::lastLine).orElse(line),
        routine);
  }

  /** An early pass works on a routine before it is inlined, and so names no sampled symbol. */
  private List<Placed> ofCopies(String file, int line, Predicate<String> routine) {
    List<Placed> all = anchored(file, line);
    Set<String> symbols = all.isEmpty() ? Set.of() : symbols(file, line, routine);
    Set<Remark.Topic> own =
        all.stream()
            .map(Placed::remark)
            .filter(remark -> !remark.symbol().isEmpty() && copies.isIn(remark, symbols))
            .map(Remark::topic)
            .collect(Collectors.toSet());
    return all.stream()
        .filter(
            placed ->
                own.contains(placed.remark().topic())
                    ? copies.isIn(placed.remark(), symbols)
                    : !copies.isElsewhere(placed.remark(), symbols))
        .toList();
  }

  /** What those remarks come to, in a few phrases. */
  public List<Phrase> phrases(String file, int line) {
    return phrases(file, line, any -> true);
  }

  public List<Phrase> phrases(String file, int line, Predicate<String> routine) {
    List<Remark> remarks =
        ofCopies(file, line, routine).stream()
            .filter(placed -> !placed.moot())
            .map(Placed::remark)
            .toList();
    boolean pooled =
        remarks.stream()
                .anyMatch(
                    remark ->
                        remark.symbol().isEmpty()
                            && (Digest.saysVectorised(remark) || Digest.saysNotVectorised(remark)))
            && symbols(file, line, any -> true).size() > 1;
    List<Phrase> phrases = new ArrayList<>(Digest.phrases(remarks, pooled));
    List<Loop> around =
        remarksByFile.containsKey(file)
            ? outlines.of(file).map(outline -> outline.loopsAround(line)).orElse(List.of())
            : List.of();
    if (!around.isEmpty()
        && around.get(0).line() == line
        && remarks.stream()
            .noneMatch(
                remark -> Digest.saysVectorised(remark) || Digest.saysNotVectorised(remark))) {
      copies
          .carrierOf(file, line)
          .ifPresent(
              place ->
                  phrases.add(
                      0,
                      Phrase.of(
                          Phrase.Role.ELSEWHERE,
                          "its loop is at " + place + ", where the remarks are of all its uses")));
      // A short loop may be unrolled without a word, and vectorised as the body of the one around
      // it.
      around.stream()
          .filter(loop -> at(file, loop.line()).stream().anyMatch(Digest::saysVectorised))
          .findFirst()
          .ifPresent(
              loop ->
                  phrases.add(
                      0,
                      Phrase.of(
                          Phrase.Role.ELSEWHERE,
                          "within the vectorised loop at line " + loop.line())));
    }
    return phrases;
  }

  /** The phrases, joined. Empty if the remarks decide nothing. */
  public String digest(String file, int line) {
    return digest(file, line, any -> true);
  }

  public String digest(String file, int line, Predicate<String> routine) {
    return Phrase.joined(phrases(file, line, routine));
  }

  private List<Placed> anchored(String file, int line) {
    return anchoredByFile
        .computeIfAbsent(
            file, path -> inFile(path).stream().collect(Collectors.groupingBy(Placed::anchor)))
        .getOrDefault(line, List.of());
  }

  public List<Placed> inFile(String file) {
    return placedByFile.computeIfAbsent(file, this::place);
  }

  private List<Placed> place(String file) {
    List<Remark> remarks = remarksByFile.getOrDefault(file, List.of());
    Optional<Outline> text = remarks.isEmpty() ? Optional.empty() : outlines.of(file);
    if (text.isEmpty()) {
      return remarks.stream()
          .map(remark -> new Placed(remark, remark.routine(), Optional.empty(), false))
          .toList();
    }
    Outline outline = text.get();
    Set<Integer> vectorised = new HashSet<>();
    Set<Integer> aroundVectorised = new HashSet<>();
    for (Remark remark : remarks) {
      if (Digest.saysVectorised(remark)) {
        outline.loopAt(remark.line()).ifPresent(loop -> vectorised.add(loop.line()));
        outline.loopsAround(remark.line()).stream()
            .skip(1)
            .forEach(loop -> aroundVectorised.add(loop.line()));
      }
    }
    List<Placed> placed = new ArrayList<>();
    for (Remark remark : remarks) {
      String routine =
          remark.routine().isEmpty()
              ? outline.routineAt(remark.line()).map(Definition::name).orElse("")
              : remark.routine();
      Optional<Loop> loop = loopOf(remark, outline, vectorised);
      boolean outer =
          loop.filter(
                  own ->
                      aroundVectorised.contains(own.line())
                          || (vectorised.contains(own.line())
                              && remark.subject() == Remark.Subject.OUTER_LOOP))
              .isPresent();
      // gcc may place a vector loop's peel or epilogue at any exit, and often unrolls those.
      boolean remainder =
          remark.compiler().equals("gcc")
              && remark.gist().is(Gist.Outcome.UNROLLED_COMPLETELY)
              && loop.filter(own -> vectorised.contains(own.line())).isPresent();
      placed.add(
          new Placed(
              remainder ? remark.ofRemainder() : remark,
              routine,
              loop,
              outer
                  && remark.kind() == Remark.Kind.MISSED
                  && remark.topic() == Remark.Topic.VECTORISATION));
    }
    return placed;
  }

  /**
   * gcc often places an outer loop at the last statement that it holds. The remark then says that
   * it is of an outer loop, or contradicts what the inner loop's own line was told.
   */
  private static Optional<Loop> loopOf(Remark remark, Outline outline, Set<Integer> vectorised) {
    Optional<Loop> at =
        remark.subject() == Remark.Subject.ROUTINE
            ? Optional.empty()
            : outline.loopAt(remark.line());
    if (at.isEmpty() || at.get().holdsLoops() || !remark.compiler().equals("gcc")) {
      return at;
    }
    boolean contradicts =
        remark.kind() == Remark.Kind.MISSED
            && remark.topic() == Remark.Topic.VECTORISATION
            && remark.line() > at.get().line()
            && vectorised.contains(at.get().line());
    if (remark.subject() != Remark.Subject.OUTER_LOOP && !contradicts) {
      return at;
    }
    // Where loops nest singly, "more than one inner loop" is said of the outermost.
    List<Loop> around = outline.loopsAround(remark.line());
    return Optional.of(
        around.get(
            remark.text().contains("multiple nested")
                ? around.size() - 1
                : Math.min(1, around.size() - 1)));
  }
}
