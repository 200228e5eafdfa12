package jcollect.readers.recording;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.binary.space.AddressSpace;
import org.jspecify.annotations.Nullable;

/**
 * Code that processes have generated, with the names of their maps. A map may be written long after
 * the code has run, even at exit, so an address without a name keeps a location of its own, which
 * is named when the map comes.
 */
final class GeneratedCode {
  static final int MAX_UNNAMED = 100_000;

  private static final CodeModule MODULE = new CodeModule(CodeModule.GENERATED, "");

  private final ProfileWriter writer;
  private final long startMillis;
  private final IntObjectHashMap<MappedCode> byPid = new IntObjectHashMap<>();
  private final List<OfProcess> sampled = new ArrayList<>();
  private int module = -1;
  private int unnamedCount;
  private boolean overflowed;

  /** One process's generated code. */
  final class OfProcess {
    private final GrowingJitMap map;
    private final @Nullable OfProcess parent;
    private final LongIntHashMap unnamed = new LongIntHashMap();

    /** By the symbol itself, since its address may be used again for another. */
    private final IdentityHashMap<AddressSpace.Mapping<String>, Integer> named =
        new IdentityHashMap<>();

    private OfProcess(int pid, @Nullable OfProcess parent) {
      map = new GrowingJitMap(pid, startMillis);
      this.parent = parent;
    }

    /** The index of the location that stands for an address. */
    int location(long address) {
      if (named.isEmpty() && unnamed.isEmpty()) {
        sampled.add(this);
        readMaps();
      }
      AddressSpace.Mapping<String> symbol = symbolAt(address);
      if (symbol != null) {
        return named.computeIfAbsent(symbol, unseen -> writer.add(locate(address)));
      }
      boolean room = unnamedCount < MAX_UNNAMED || unnamed.containsKey(address);
      overflowed |= !room;
      long key = room ? address : 0;
      if (!unnamed.containsKey(key)) {
        unnamed.put(key, writer.add(locate(key)));
        unnamedCount++;
      }
      return unnamed.get(key);
    }

    Location locate(long address) {
      module = module < 0 ? writer.add(MODULE) : module;
      AddressSpace.Mapping<String> symbol = symbolAt(address);
      return symbol == null
          ? new Location(module, address, "", List.of())
          : new Location(
              module,
              symbol.start(),
              symbol.code(),
              List.of(Frame.named(symbol.code(), symbol.code())));
    }

    private AddressSpace.@Nullable Mapping<String> symbolAt(long address) {
      AddressSpace.Mapping<String> own = map.names.find(address);
      return own != null || parent == null ? own : parent.symbolAt(address);
    }

    private void readMaps() {
      for (OfProcess each = this; each != null; each = each.parent) {
        each.map.readMore();
      }
    }

    private void nameEarlierSamples() {
      readMaps();
      for (long address : unnamed.keys().toArray()) {
        AddressSpace.Mapping<String> symbol = symbolAt(address);
        if (symbol != null) {
          int index = unnamed.remove(address);
          writer.replace(index, locate(address));
          named.putIfAbsent(symbol, index);
          unnamedCount--;
        }
      }
      if (map.names.isFull() || (overflowed && !named.isEmpty())) {
        writer.add(
            Diagnostic.warning(
                "Some generated code has no names: its map has over 2 million, or came after"
                    + " samples at 100,000 addresses. Have the program write each name at once, or"
                    + " record a shorter run."));
      }
    }
  }

  GeneratedCode(ProfileWriter writer, long startMillis) {
    this.writer = writer;
    this.startMillis = startMillis;
  }

  /** A process's generated code. That of a fork begins as its parent's. */
  MappedCode of(int pid, @Nullable MappedCode parent) {
    if (parent != null || !byPid.containsKey(pid)) {
      MappedCode code = new MappedCode(MODULE, null, Optional.empty(), Long.MAX_VALUE);
      code.jit = new OfProcess(pid, parent == null ? null : parent.jit);
      byPid.put(pid, code);
    }
    return byPid.get(pid);
  }

  void readMaps() {
    for (OfProcess process : sampled) {
      process.nameEarlierSamples();
    }
  }
}
