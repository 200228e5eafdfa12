package jcollect.collector.trace;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.events.profile.Frame;
import jcollect.events.profile.TypedName;
import org.jspecify.annotations.Nullable;

/** One name that {@code -trace} gave. A {@code *} in it stands for any text. */
final class Wanted {
  final String text;
  private final TypedName typed;
  private final @Nullable Pattern pattern;

  Wanted(String text) {
    this.text = text;
    boolean wild =
        text.contains("*")
            && !text.contains("operator")
            && !text.contains("(")
            && !text.matches(".*[\\w ]\\*+ ?[>,].*");
    pattern =
        wild
            ? Pattern.compile(
                Stream.of(text.replaceAll("\\*+", "*").split("\\*", -1))
                    .map(Pattern::quote)
                    .collect(Collectors.joining(".*")),
                Pattern.CASE_INSENSITIVE)
            : null;
    typed = new TypedName(text, List.of());
  }

  boolean isPattern() {
    return pattern != null;
  }

  /** A quick test on a symbol or a short name, in lower case, which spares demangling the rest. */
  boolean mayBe(String lowerCase) {
    return pattern != null
        || lowerCase.contains(typed.fragment())
        || lowerCase.equalsIgnoreCase(text);
  }

  /** The routines that the strictest reading matches: see {@link TypedName}. */
  <T> List<T> select(
      List<T> all, Function<T, Frame> routine, Function<T, String> symbol, boolean strictly) {
    Predicate<Frame> meant =
        pattern != null
            ? frame -> fits(pattern, frame)
            : strictly || all.stream().anyMatch(each -> symbol.apply(each).equals(text))
                ? typed::isSpeltLike
                : typed.among(all.stream().map(routine).toList()).orElse(frame -> false);
    return all.stream()
        .filter(each -> symbol.apply(each).equals(text) || meant.test(routine.apply(each)))
        .toList();
  }

  private static boolean fits(Pattern pattern, Frame routine) {
    return pattern.matcher(routine.routine()).matches()
        || pattern.matcher(routine.fullName()).matches();
  }
}
