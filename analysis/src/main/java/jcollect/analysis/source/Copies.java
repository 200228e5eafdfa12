package jcollect.analysis.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jcollect.events.base.OsText;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Remark;

/**
 * The copies that a compiler made of sampled lines: a template's instances, and a routine inlined
 * in several others. Each lies in its own symbol, and may have been optimised in its own way.
 */
final class Copies {
  private static final Pattern CLONE =
      Pattern.compile("\\.(constprop|isra|part|cold|llvm|lto_priv)\\b.*");

  /** With no text, a loop is taken to start at most this far above its call. */
  private static final int REACH = 10;

  private record Copy(String routine, String symbol) {}

  /** A call such as {@code forall}, and a position in the code that runs its lambda. */
  private record Call(Frame call, String symbol, int carrierLine) {}

  private final Outlines outlines;
  private final Map<String, NavigableMap<Integer, Set<Copy>>> byLine = new HashMap<>();
  private final Map<String, Set<Call>> callsByCarrierFile = new HashMap<>();
  private final Map<String, String> plainSymbols = new HashMap<>();
  private final Set<String> sampled = new HashSet<>();

  Copies(Profile profile, Outlines outlines) {
    this.outlines = outlines;
    for (Location location :
        profile.build().remarks().isEmpty() ? List.<Location>of() : profile.locations()) {
      String symbol = plain(location.symbol());
      sampled.add(symbol);
      for (Frame frame : location.frames()) {
        byLine
            .computeIfAbsent(frame.file(), file -> new TreeMap<>())
            .computeIfAbsent(frame.line(), line -> new HashSet<>())
            .add(new Copy(frame.fullName(), symbol));
      }
      addCalls(location.frames(), symbol);
    }
  }

  /** A lambda and its caller lie in one loop. The frames between them are what really loops. */
  private void addCalls(List<Frame> frames, String symbol) {
    for (int inner = 0; inner < frames.size() - 2; inner++) {
      Frame lambda = frames.get(inner);
      for (int outer = inner + 2; outer < frames.size(); outer++) {
        Frame caller = frames.get(outer);
        Optional<Loop> loop =
            caller.file().equals(lambda.file())
                ? outlines.of(caller.file()).flatMap(outline -> outline.loopAt(caller.line()))
                : Optional.empty();
        if (loop.isPresent() && loop.get().isCall() && loop.get().holds(lambda.line())) {
          Frame call = new Frame(caller.routine(), "", "", caller.file(), loop.get().line(), 0);
          frames
              .subList(inner + 1, outer)
              .forEach(
                  carrier ->
                      callsByCarrierFile
                          .computeIfAbsent(carrier.file(), file -> new HashSet<>())
                          .add(new Call(call, symbol, carrier.line())));
          break;
        }
      }
    }
  }

  private String plain(String symbol) {
    return plainSymbols.computeIfAbsent(symbol, name -> CLONE.matcher(name).replaceFirst(""));
  }

  /** The symbols that hold some routines' copies of some lines. */
  Set<String> symbols(String file, int first, int last, Predicate<String> routine) {
    return byLine
        .getOrDefault(file, new TreeMap<>())
        .subMap(first, true, last, true)
        .values()
        .stream()
        .flatMap(Set::stream)
        .filter(copy -> routine.test(copy.routine()))
        .map(Copy::symbol)
        .collect(Collectors.toSet());
  }

  boolean isIn(Remark remark, Set<String> symbols) {
    return symbols.contains(plain(remark.symbol()));
  }

  /** Whether a remark is known to be of sampled code other than these symbols. */
  boolean isElsewhere(Remark remark, Set<String> symbols) {
    return !remark.symbol().isEmpty()
        && !symbols.isEmpty()
        && !isIn(remark, symbols)
        && isIn(remark, sampled);
  }

  /** The one call whose loop a remark is about, if it can be told. */
  Optional<Frame> callOf(Remark remark) {
    if (remark.subject() == Remark.Subject.STATEMENT
        || remark.subject() == Remark.Subject.ROUTINE) {
      return Optional.empty();
    }
    List<Frame> calls =
        callsByCarrierFile.getOrDefault(remark.file(), Set.of()).stream()
            .filter(
                call -> remark.symbol().isEmpty() || call.symbol().equals(plain(remark.symbol())))
            .filter(call -> isSameLoop(remark, call.carrierLine()))
            .map(Call::call)
            .distinct()
            .toList();
    return calls.size() == 1 ? Optional.of(calls.get(0)) : Optional.empty();
  }

  /**
   * Where the remarks on a call's loop stand, if they could not be told from those of other calls.
   */
  Optional<String> carrierOf(String file, int line) {
    for (Map.Entry<String, Set<Call>> carrier : new TreeMap<>(callsByCarrierFile).entrySet()) {
      for (Call call : carrier.getValue()) {
        Optional<Loop> loop =
            outlines.of(carrier.getKey()).flatMap(outline -> outline.loopAt(call.carrierLine()));
        if (call.call().line() == line && call.call().file().equals(file) && loop.isPresent()) {
          return Optional.of(OsText.baseName(carrier.getKey()) + ":" + loop.get().line());
        }
      }
    }
    return Optional.empty();
  }

  private boolean isSameLoop(Remark remark, int carrierLine) {
    return outlines
        .of(remark.file())
        .map(
            outline ->
                outline.loopAt(carrierLine).isPresent()
                    && outline.loopAt(carrierLine).equals(outline.loopAt(remark.line())))
        .orElse(remark.line() <= carrierLine && carrierLine - remark.line() <= REACH);
  }
}
