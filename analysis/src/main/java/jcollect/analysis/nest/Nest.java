package jcollect.analysis.nest;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Excerpt;
import jcollect.analysis.source.Loop;
import jcollect.analysis.source.Outline;
import jcollect.analysis.source.Syntax;

/** The loops around one line. Depths count outward from the innermost, which is 0. */
public final class Nest {
  private static final Pattern PARALLEL = Pattern.compile("(?i)(?:\\$|pragma\\s++)(?:omp|acc)\\s");

  final Outline outline;
  final String file;
  final List<Loop> loops;
  final Body body;

  private final Map<Loop, Body> bodies = new HashMap<>();
  private final IdentityHashMap<Reference, List<Subscript>> subscriptsByElement =
      new IdentityHashMap<>();
  private final Map<Integer, List<Reference>> stridedByDepth = new HashMap<>();

  /** Takes a line that is in a loop. */
  public Nest(Outline outline, String file, int line) {
    this.outline = outline;
    this.file = file;
    loops = outline.loopsAround(line);
    body = bodyOf(loops.get(loops.size() - 1));
  }

  Body bodyOf(Loop loop) {
    return bodies.computeIfAbsent(
        loop, unseen -> new Body(outline, file, loop.line(), loop.lastLine()));
  }

  public int depths() {
    return loops.size();
  }

  public int line(int depth) {
    return loops.get(depth).line();
  }

  /** Empty for a loop that does not count, and for several on one line. */
  public Optional<Header> header(int depth) {
    return depth < loops.size() ? header(loops.get(depth)) : Optional.empty();
  }

  Optional<Header> header(Loop loop) {
    List<Header> found = body.headers.getOrDefault(loop.line(), List.of());
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  Set<String> indexes() {
    return body.indexes();
  }

  Set<String> indexesOf(List<Loop> some) {
    return some.stream()
        .flatMap(loop -> header(loop).stream())
        .map(Header::key)
        .collect(Collectors.toSet());
  }

  List<Reference> within(int depth) {
    return body.references.stream().filter(each -> loops.get(depth).holds(each.line())).toList();
  }

  /** The scalars that a loop assigns. */
  Set<String> changing(int depth) {
    return within(depth).stream()
        .filter(each -> each.isScalar() && each.writes())
        .map(Reference::name)
        .collect(Collectors.toSet());
  }

  /** Those of the innermost loop that have subscripts, and are not known to be calls. */
  public List<Reference> elements() {
    Set<String> written = body.written();
    return within(0).stream()
        .filter(
            each ->
                !each.subscripts().isEmpty() && (!each.isCalled() || written.contains(each.name())))
        .toList();
  }

  /** Those of {@link #elements} that would jump from row to row if this loop were the innermost. */
  public List<Reference> stridedBy(int depth) {
    return stridedByDepth.computeIfAbsent(depth, this::findStrided);
  }

  private List<Reference> findStrided(int depth) {
    return header(depth).stream()
        .flatMap(header -> elements().stream().filter(each -> isStrided(each, header.key())))
        .toList();
  }

  private boolean isStrided(Reference element, String index) {
    List<Subscript> subscripts = read(element);
    return IntStream.range(0, subscripts.size())
        .anyMatch(
            i ->
                subscripts.get(i).dimensions().entrySet().stream()
                    .anyMatch(
                        dimension ->
                            dimension.getValue().containsKey(index)
                                && (i < subscripts.size() - 1
                                    || !dimension.getKey().equals(Subscript.UNIT))));
  }

  /** Empty if its layout or any subscript cannot be read. */
  private List<Subscript> read(Reference element) {
    return subscriptsByElement.computeIfAbsent(element, this::subscriptsOf);
  }

  private List<Subscript> subscriptsOf(Reference element) {
    Set<String> indexes = indexes();
    Set<String> changing = changing(0);
    List<Subscript> subscripts =
        element.subscripts().stream()
            .flatMap(index -> Subscript.of(index, indexes, changing).stream())
            .toList();
    return element.isCalled() || subscripts.size() < element.subscripts().size()
        ? List.of()
        : subscripts;
  }

  /**
   * The outer loop that runs along the rows of a strided element, and would leave fewest strided.
   */
  public OptionalInt alongRows() {
    List<Reference> strided = stridedBy(0);
    return IntStream.range(1, depths())
        .filter(depth -> header(depth).isPresent())
        .filter(
            depth ->
                strided.stream()
                    .anyMatch(
                        each ->
                            each.mentions(header(depth).orElseThrow().key())
                                && !stridedBy(depth).contains(each)))
        .boxed()
        .min(Comparator.comparingInt(depth -> stridedBy(depth).size()))
        .map(OptionalInt::of)
        .orElse(OptionalInt.empty());
  }

  /** Whether a loop steps over whole planes of an element, and not from row to row. */
  public boolean skipsPlanes(Reference element, int depth) {
    List<Index> subscripts = element.subscripts();
    return header(depth).stream()
        .anyMatch(
            header ->
                subscripts.stream()
                    .limit(Math.max(0, subscripts.size() - 2))
                    .anyMatch(index -> index.names().contains(header.key())));
  }

  /** Whether its index picks an element, as that of a loop over time steps does not. */
  public boolean runsOverData(int depth) {
    return header(depth).stream()
        .anyMatch(header -> within(depth).stream().anyMatch(each -> each.mentions(header.key())));
  }

  /** The innermost loop that moves an element. */
  public Optional<Header> mover(Reference element) {
    return IntStream.range(0, depths())
        .mapToObj(this::header)
        .flatMap(Optional::stream)
        .filter(header -> element.mentions(header.key()))
        .findFirst();
  }

  /** The size of an element, where the file declares its array plainly enough. */
  public OptionalInt bytesOf(Reference element) {
    try {
      return outline.syntax() == Syntax.C
          ? new Sizes(Excerpt.ofCFile(outline, file))
              .ofElement(element.root(), element.line())
              .map(OptionalInt::of)
              .orElse(OptionalInt.empty())
          : OptionalInt.empty();
    } catch (Unsupported e) {
      return OptionalInt.empty();
    }
  }

  /** Whether the innermost loop has elements, and the layout of each is known. */
  public boolean isReadable() {
    return !elements().isEmpty() && elements().stream().allMatch(each -> !read(each).isEmpty());
  }

  /** Whether it is known to do nothing but repeat the loops within it. */
  public boolean onlyRepeats(int depth) {
    return header(depth).stream()
        .anyMatch(
            header ->
                !runsOverData(depth)
                    && isReadable()
                    && changing(depth).stream()
                        .noneMatch(
                            name ->
                                within(depth).stream()
                                    .anyMatch(
                                        each ->
                                            each.mentions(name)
                                                || (each.root().equals(name) && !each.isScalar())))
                    && IntStream.range(0, depth).allMatch(inner -> !boundsVary(inner, depth)));
  }

  /** Whether a loop's bounds may change from one iteration of an outer one to the next. */
  public boolean boundsVary(int inner, int outer) {
    Set<String> varying = new HashSet<>(changing(outer));
    varying.addAll(indexesOf(loops.subList(inner + 1, outer + 1)));
    return header(inner)
        .map(header -> varying.stream().anyMatch(header::boundsMention))
        .orElse(true);
  }

  /** Whether an OpenMP or OpenACC directive stands over it. */
  public boolean hasDirective(int depth) {
    return depth < depths()
        && IntStream.range(loops.get(depth).firstLine(), line(depth))
            .anyMatch(
                line -> !outline.isLeftOut(line) && PARALLEL.matcher(outline.text(line)).find());
  }

  /** A name for a loop over its tiles, which the nest does not have yet. */
  public String tileIndex(Header header) {
    String doubled = header.index() + header.index().charAt(header.index().length() - 1);
    String key = header.syntax().key(doubled);
    return indexes().contains(key)
            || body.references.stream().anyMatch(each -> each.root().equals(key))
        ? header.index() + "_tile"
        : doubled;
  }
}
