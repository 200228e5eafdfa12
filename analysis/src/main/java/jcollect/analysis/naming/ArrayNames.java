package jcollect.analysis.naming;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.source.Outlines;
import jcollect.analysis.source.Syntax;
import jcollect.events.base.OsText;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.Profile;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.SystemPaths;

/**
 * Names a profile's data objects, by its sources where they are plain enough, and never by a guess.
 */
public final class ArrayNames {
  private final Profile profile;
  private final Outlines outlines;
  private final Map<String, Optional<Allocations>> readers = new HashMap<>();
  private final List<DataArray> byObject = new ArrayList<>();

  /** A call of the user's own, and what its statement gives the result to. */
  private record Naming(Frame frame, Allocation statement, int location) {
    List<Object> place() {
      return List.of(frame.file(), statement.place());
    }
  }

  public ArrayNames(Profile profile, Outlines outlines) {
    this.profile = profile;
    this.outlines = outlines;
    List<DataObject> objects = profile.memory().objects();
    Map<List<Object>, Allocation> statements = new HashMap<>();
    List<Optional<Naming>> namings =
        objects.stream().map(object -> namingIfReadable(object, statements)).toList();
    // The calls of one statement, in the order in which they first allocated.
    Map<List<Object>, Set<Integer>> calls = new HashMap<>();
    namings.forEach(
        found ->
            found.ifPresent(
                naming ->
                    calls
                        .computeIfAbsent(naming.place(), unseen -> new LinkedHashSet<>())
                        .add(naming.location())));
    Map<List<String>, DataArray> merged = new HashMap<>();
    for (int i = 0; i < objects.size(); i++) {
      DataObject object = objects.get(i);
      DataArray array =
          namings
              .get(i)
              .map(
                  naming ->
                      allocated(
                          object, naming, List.copyOf(requireNonNull(calls.get(naming.place())))))
              .orElseGet(() -> unallocated(object));
      byObject.add(array);
      merged.merge(array.identity(), array, DataArray::with);
    }
    byObject.replaceAll(array -> requireNonNull(merged.get(array.identity())));
  }

  public DataArray ofStack(int stack) {
    int object = profile.stacks().get(stack).object();
    return object == StackNode.NO_OBJECT ? DataArray.NONE : byObject.get(object);
  }

  private Optional<Allocations> reader(Frame frame) {
    return readers.computeIfAbsent(
        frame.file(), file -> outlines.of(file).map(outline -> Allocations.of(outline, file)));
  }

  /** Source that cannot be parsed counts as source that the profile lacks. */
  private Optional<Naming> namingIfReadable(
      DataObject object, Map<List<Object>, Allocation> statements) {
    try {
      return naming(object, statements, this::reader);
    } catch (Unsupported e) {
      return naming(object, new HashMap<>(), frame -> Optional.empty());
    }
  }

  /** Goes outward from the allocator, through the system's code and the user's wrappers. */
  private Optional<Naming> naming(
      DataObject object,
      Map<List<Object>, Allocation> statements,
      Function<Frame, Optional<Allocations>> reader) {
    Naming found = null;
    List<String> library = new ArrayList<>();
    for (int index : object.calls()) {
      Location location = profile.locations().get(index);
      if (SystemPaths.isSystem(profile.modules().get(location.module()).path())) {
        if (found != null && (!found.statement().handsOn() || found.statement().parameter() >= 0)) {
          break;
        }
        continue;
      }
      for (Frame frame : location.frames()) {
        if (frame.line() == 0 || SystemPaths.isSystem(frame.file())) {
          library.add(frame.routine());
          continue;
        }
        Allocation statement =
            statements.computeIfAbsent(
                List.of(frame.file(), frame.line(), frame.column()),
                unseen ->
                    reader
                        .apply(frame)
                        .map(file -> file.at(frame))
                        .orElse(Allocation.unread(frame)));
        if (found == null && statement.copiesAnArgument(library)) {
          statement = reader.apply(frame).orElseThrow().giving(statement, List.of(), frame);
        }
        if (found != null && found.statement().parameter() >= 0) {
          List<String> renamed =
              Arguments.renamed(
                  found.statement(),
                  found.frame().routine(),
                  statement,
                  reader.apply(frame).map(Allocations::syntax).orElse(Syntax.C));
          if (renamed.isEmpty()) {
            return Optional.of(found);
          }
          statement = reader.apply(frame).orElseThrow().giving(statement, renamed, frame);
          found = new Naming(frame, statement, found.location());
        } else if (found != null
            && found.statement().givesWhole()
            && statement.targets().size() == 1) {
          statement =
              reader
                  .apply(frame)
                  .orElseThrow()
                  .giving(statement, found.statement().partsOf(statement.targets().get(0)), frame);
          found = new Naming(frame, statement, found.location());
        } else if (found == null
            || !statement.targets().isEmpty()
            || found.statement().targets().isEmpty()
            || found.statement().isMereWrapper()) {
          found = new Naming(frame, statement, index);
        }
        if (!statement.handsOn() && statement.parameter() < 0) {
          return Optional.of(found);
        }
      }
    }
    return Optional.ofNullable(found);
  }

  private static DataArray allocated(DataObject object, Naming naming, List<Integer> calls) {
    List<String> targets = naming.statement().targets();
    String origin = OsText.baseName(naming.frame().file()) + ":" + naming.statement().line();
    String kind = object.kind().word();
    String routine = naming.frame().routine();
    if (targets.isEmpty()) {
      return new DataArray(
          "[" + kind + " at " + origin + "]",
          kind,
          origin,
          kind + " in " + routine,
          false,
          object.bytes(),
          reach(object));
    }
    String name =
        targets.size() == calls.size()
            ? targets.get(calls.indexOf(naming.location()))
            : String.join(" or ", targets);
    return new DataArray(
        name, kind, origin, name + " in " + routine, true, object.bytes(), reach(object));
  }

  private DataArray unallocated(DataObject object) {
    String kind = object.kind().word();
    String module = OsText.baseName(object.module());
    if (object.kind() == DataObject.Kind.STATIC && !object.name().isEmpty()) {
      return new DataArray(
          object.name(),
          kind,
          position(module, object.offset()),
          object.name(),
          true,
          object.bytes(),
          reach(object));
    }
    String origin =
        object.kind() == DataObject.Kind.STATIC
            ? position(module, object.offset())
            : caller(object);
    String name =
        "["
            + switch (object.kind()) {
              case UNEXPLAINED -> kind;
              case STATIC -> "static data at " + origin;
              case STACK ->
                  object.offset() < 0
                      ? "stacks of later threads"
                      : "stack of thread " + object.offset();
              case HEAP, MAPPED ->
                  !origin.isEmpty()
                      ? kind + " at " + origin
                      : object.kind() == DataObject.Kind.HEAP
                          ? kind
                          : object.name().isEmpty()
                              ? "mapped at 0x" + Long.toHexString(object.offset())
                              : ModuleKind.of(object.name()) == ModuleKind.KERNEL
                                  ? "kernel data"
                                  : "mapped " + OsText.baseName(object.name());
            }
            + "]";
    return new DataArray(name, kind, origin, name, false, object.bytes(), reach(object));
  }

  /** Without lines: the innermost call that is not the system's, else the innermost. */
  private String caller(DataObject object) {
    List<Location> calls = object.calls().stream().map(profile.locations()::get).toList();
    return calls.stream()
        .filter(call -> !SystemPaths.isSystem(profile.modules().get(call.module()).path()))
        .findFirst()
        .or(() -> calls.stream().findFirst())
        .map(
            call ->
                position(
                        OsText.baseName(profile.modules().get(call.module()).path()),
                        call.fileOffset())
                    + (call.frames().isEmpty()
                        ? ""
                        : " in " + call.frames().get(call.frames().size() - 1).routine()))
        .orElse("");
  }

  private static long reach(DataObject object) {
    return object.kind() == DataObject.Kind.UNEXPLAINED ? Integer.MAX_VALUE : object.totalBytes();
  }

  private static String position(String module, long offset) {
    return module + "+0x" + Long.toHexString(offset);
  }
}
