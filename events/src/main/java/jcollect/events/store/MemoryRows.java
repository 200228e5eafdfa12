package jcollect.events.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import jcollect.events.profile.Access;
import jcollect.events.profile.Cause;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Memory;

/** The rows of data objects and accesses, and what a reader has gathered of them. */
final class MemoryRows {
  private final List<DataObject> objects = new ArrayList<>();
  private final List<Access> accesses = new ArrayList<>();

  static Encoder of(int index, DataObject object) {
    Encoder out = new Encoder();
    out.number(index);
    out.text(object.kind().name());
    out.text(object.name());
    out.text(object.module());
    out.numbers(
        object.offset(),
        object.bytes(),
        object.totalBytes(),
        object.blocks(),
        object.calls().size());
    object.calls().forEach(out::number);
    return out;
  }

  void acceptObject(Decoder in, int locations) {
    int index = in.index(objects.size() + 1);
    DataObject object =
        new DataObject(
            DataObject.Kind.valueOf(in.text()),
            in.text(),
            in.text(),
            in.number(),
            in.amount(),
            in.amount(),
            in.amount(),
            list(in, () -> in.index(locations)));
    if (index == objects.size()) {
      objects.add(object);
    } else {
      objects.set(index, object);
    }
  }

  static Encoder of(Access access) {
    Encoder out = new Encoder();
    out.numbers(access.context(), access.stack(), access.bytes(), access.writes() ? 1 : 0);
    for (Access.Steps steps : List.of(access.inner(), access.outer())) {
      out.numbers(steps.count(), steps.stride(), steps.breaks());
    }
    out.numbers(access.lowest(), access.highest(), access.uses().size());
    access.uses().forEach(use -> out.numbers(use.lines(), use.bytes()));
    out.numbers(access.far(), access.falseWrites(), access.trueWrites(), access.reuses().size());
    for (Access.Reuse reuse : access.reuses()) {
      out.numbers(
          reuse.lines(),
          reuse.previous(),
          reuse.sameCall() ? 1 : 0,
          reuse.otherBytes() ? 1 : 0,
          reuse.samples());
    }
    return out;
  }

  void acceptAccess(Decoder in, int contexts, int stacks, int locations) {
    Access access =
        new Access(
            in.index(contexts),
            in.index(stacks),
            in.smallAmount(),
            in.flag(),
            steps(in),
            steps(in),
            in.amount(),
            in.amount(),
            list(in, () -> new Access.Use(in.amount(), in.amount())),
            in.amount(),
            in.amount(),
            in.amount(),
            list(
                in,
                () ->
                    new Access.Reuse(
                        in.amount(), in.index(locations), in.flag(), in.flag(), in.amount())));
    if (access.uses().size() < Cause.LEVELS.size()) {
      throw new Damage("an access lacks a level");
    }
    accesses.add(access);
  }

  int objectCount() {
    return objects.size();
  }

  Memory memory() {
    return new Memory(List.copyOf(objects), List.copyOf(accesses));
  }

  private static Access.Steps steps(Decoder in) {
    return new Access.Steps(in.amount(), in.number(), in.amount());
  }

  private static <T> List<T> list(Decoder in, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = in.length(); left > 0; left--) {
      items.add(item.get());
    }
    return List.copyOf(items);
  }
}
