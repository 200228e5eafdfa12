package jcollect.collector.arrays;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import jcollect.events.profile.DataObject;
import jcollect.readers.binary.elf.DataSymbols;
import jcollect.readers.binary.space.AddressSpace;
import jcollect.readers.recording.MappedCode;

/** What lies at each address of one sampled process, at the point that its records have reached. */
public final class DataSpace {
  private final SampledObjects objects;

  /** From the most particular to the least: a block may lie in a mapping, and a stack in either. */
  private final AddressSpace<IntSupplier> blocks;

  private final AddressSpace<Loaded> modules;
  private final AddressSpace<IntSupplier> mappings;

  private final Map<Integer, Long> stackByTid = new HashMap<>();

  private record Loaded(MappedCode module, long bias) {}

  public DataSpace(SampledObjects objects) {
    this(objects, new AddressSpace<>(), new AddressSpace<>(), new AddressSpace<>());
  }

  private DataSpace(
      SampledObjects objects,
      AddressSpace<IntSupplier> blocks,
      AddressSpace<Loaded> modules,
      AddressSpace<IntSupplier> mappings) {
    this.objects = objects;
    this.blocks = blocks;
    this.modules = modules;
    this.mappings = mappings;
  }

  /** For the child of a fork. */
  public DataSpace copy() {
    return new DataSpace(objects, blocks.copy(), modules.copy(), mappings.copy());
  }

  /** Takes an executable mapping, which tells where the module's data is too. */
  public void loaded(MappedCode module, long start, long fileOffset) {
    long address = module.file().map(file -> file.codeAddressOf(fileOffset)).orElse(-1L);
    if (address != -1) {
      for (DataSymbols.Symbol segment : module.file().orElseThrow().loadedSegments()) {
        modules.map(
            start - address + segment.address(),
            segment.bytes(),
            0,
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
          blocks.map(start, bytes, 0, objects.allocated(DataObject.Kind.HEAP, calls, bytes));
      case MAPPED -> {
        modules.unmap(start, bytes);
        blocks.unmap(start, bytes);
        mappings.map(start, bytes, 0, objects.allocated(DataObject.Kind.MAPPED, calls, bytes));
      }
      case STACK -> {
        stackByTid.put(event.tid(), start);
        blocks.map(start, bytes, 0, objects.region(DataObject.Kind.STACK, "", thread, bytes));
      }
      case FREED -> blocks.unmapAt(start);
      case UNMAPPED -> mappings.unmap(start, bytes);
      case LOST -> {
        blocks.clear();
        mappings.clear();
      }
    }
  }

  public void threadEnded(int tid) {
    Optional.ofNullable(stackByTid.remove(tid)).ifPresent(blocks::unmapAt);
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
