package jcollect.collector.arrays;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import jcollect.events.profile.DataObject;
import jcollect.readers.binary.data.Ranges;
import jcollect.readers.binary.elf.DataSymbols;
import jcollect.readers.recording.MappedCode;

/** What lies at each address of one sampled process, at the point that its records have reached. */
public final class DataSpace {
  private final SampledObjects objects;

  /** From the most particular to the least: a block may lie in a mapping, and a stack in either. */
  private final Ranges<IntSupplier> blocks = new Ranges<>();

  private final Ranges<Loaded> modules = new Ranges<>();
  private final Ranges<IntSupplier> mappings = new Ranges<>();

  private final Map<Integer, Long> stackByTid = new HashMap<>();

  private record Loaded(MappedCode module, long bias) {}

  public DataSpace(SampledObjects objects) {
    this.objects = objects;
  }

  /** For the child of a fork. */
  public DataSpace copy() {
    DataSpace copy = new DataSpace(objects);
    copy.blocks.putAll(blocks);
    copy.modules.putAll(modules);
    copy.mappings.putAll(mappings);
    return copy;
  }

  /** Takes an executable mapping, which tells where the module's data is too. */
  public void loaded(MappedCode module, long start, long fileOffset) {
    long address = module.file().map(file -> file.codeAddressOf(fileOffset)).orElse(-1L);
    if (address != -1) {
      for (DataSymbols.Symbol segment : module.file().orElseThrow().loadedSegments()) {
        modules.put(
            start - address + segment.address(),
            segment.bytes(),
            new Loaded(module, start - address));
      }
    }
  }

  /**
   * Takes the library's news.
   *
   * @param calls the locations of the event's calls
   * @param thread the number of a stack's thread
   */
  public void take(HeapEvent event, List<Integer> calls, int thread) {
    long start = event.address();
    long bytes = event.bytes();
    switch (event.kind()) {
      case ALLOCATED ->
          blocks.put(start, bytes, objects.allocated(DataObject.Kind.HEAP, calls, bytes));
      case MAPPED -> {
        modules.clear(start, bytes);
        blocks.clear(start, bytes);
        mappings.put(start, bytes, objects.allocated(DataObject.Kind.MAPPED, calls, bytes));
      }
      case STACK -> {
        stackByTid.put(event.tid(), start);
        blocks.put(start, bytes, objects.region(DataObject.Kind.STACK, "", thread, bytes));
      }
      case FREED -> blocks.removeAt(start);
      case UNMAPPED -> mappings.clear(start, bytes);
      case LOST -> {
        blocks.clear();
        mappings.clear();
      }
    }
  }

  public void threadEnded(int tid) {
    Optional.ofNullable(stackByTid.remove(tid)).ifPresent(blocks::removeAt);
  }

  /** The index of the object at an address. */
  public int objectAt(long address) {
    IntSupplier block = blocks.at(address);
    if (block != null) {
      return block.getAsInt();
    }
    Loaded loaded = modules.at(address);
    if (loaded != null) {
      return objects.variable(loaded.module(), address - loaded.bias());
    }
    IntSupplier mapping = mappings.at(address);
    return mapping != null ? mapping.getAsInt() : objects.unexplained();
  }
}
