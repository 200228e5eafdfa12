package jcollect.collector.arrays;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Diagnostic;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.binary.data.Variables;
import jcollect.readers.binary.elf.DataSymbols;
import jcollect.readers.recording.MappedCode;

/** Puts the objects of a sampled run into its profile, each once. */
public final class SampledObjects {
  private static final int MAX_CHAINS = 100_000;

  private final ProfileWriter writer;
  private final Map<List<Object>, Entry> entries = new HashMap<>();
  private final Set<Entry> changed = new LinkedHashSet<>();
  private final Map<MappedCode, Variables> symbols = new HashMap<>();

  private final class Entry implements IntSupplier {
    DataObject object;
    int index = -1;

    Entry(DataObject object) {
      this.object = object;
    }

    @Override
    public int getAsInt() {
      index = index < 0 ? writer.add(object) : index;
      return index;
    }

    void become(DataObject newer) {
      object = newer;
      if (index >= 0) {
        changed.add(this);
      }
    }
  }

  public SampledObjects(ProfileWriter writer) {
    this.writer = writer;
  }

  /** Whether a frame is one of the preloaded library's own. */
  public static boolean isOurs(MappedCode code) {
    return code.path().endsWith(HeapProbe.LIBRARY.fileName());
  }

  /** Writes the sizes that have grown. */
  public void flush() {
    changed.forEach(entry -> writer.replace(entry.index, entry.object));
    changed.clear();
  }

  int unexplained() {
    return entry(List.of(), DataObject::unexplained).getAsInt();
  }

  /** Written at once, since the order of a statement's allocations tells which variable each is. */
  IntSupplier allocated(DataObject.Kind kind, List<Integer> calls, long bytes) {
    if (entries.size() >= MAX_CHAINS && !entries.containsKey(List.of(kind, calls))) {
      writer.add(
          Diagnostic.warning(
              "Over 100,000 chains of calls allocate, so the later ones count as unexplained."));
      return this::unexplained;
    }
    Entry entry =
        entry(List.of(kind, calls), () -> new DataObject(kind, "", "", 0, 0, 0, 0, calls));
    entry.become(entry.object.grownBy(bytes));
    int index = entry.getAsInt();
    return () -> index;
  }

  /** A region that is told of again has grown, and is no second block. */
  IntSupplier region(DataObject.Kind kind, String name, long offset, long bytes) {
    DataObject object = new DataObject(kind, name, "", offset, bytes, bytes, 1, List.of());
    Entry entry = entry(List.of(kind, name, offset), () -> object);
    if (bytes > entry.object.bytes()) {
      entry.become(object);
    }
    return entry;
  }

  int variable(MappedCode module, long address) {
    DataSymbols.Symbol symbol =
        symbols
            .computeIfAbsent(module, unseen -> new Variables(module.file().orElseThrow()))
            .at(address);
    return symbol == null
        ? unexplained()
        : entry(
                List.of(module, symbol),
                () -> module.variable(symbol.name(), symbol.address(), symbol.bytes()))
            .getAsInt();
  }

  private Entry entry(List<Object> key, Supplier<DataObject> object) {
    return entries.computeIfAbsent(key, unseen -> new Entry(object.get()));
  }
}
