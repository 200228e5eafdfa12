package jcollect.readers.imports.perfdata;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Diagnostic;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.binary.data.Variables;
import jcollect.readers.binary.elf.DataSymbols;
import jcollect.readers.binary.space.AddressSpace;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.binary.symbols.VariableNames;
import jcollect.readers.perf.Sample;
import org.jspecify.annotations.Nullable;

/**
 * The objects at the data addresses of {@code perf mem} and {@code perf record -d}. A recording has
 * no allocations, so they are variables, and otherwise the kernel's mappings.
 */
final class DataAddresses {
  private static final int MAX_OBJECTS = 100_000;
  private static final int MOST_SEGMENTS = 8;
  private static final long PAGE_BYTES = 4096;

  private final Binaries binaries;
  private final Map<DataObject, Integer> objects = new LinkedHashMap<>();
  private final Map<Binary, Variables> variables = new HashMap<>();
  private final Map<List<Object>, DataObject> named = new HashMap<>();

  DataAddresses(Binaries binaries) {
    this.binaries = binaries;
  }

  int objectOf(Sample sample, AddressSpace<Code> code, AddressSpace<Code> space) {
    long address = sample.dataAddress();

    DataObject object =
        address < 0
            ? region(DataObject.Kind.MAPPED, CodeModule.KERNEL, 0, 0)
            : ofCodesModule(sample, code)
                .or(() -> ofMappedModule(address, space))
                .orElseGet(() -> ofMapping(space.find(address)));
    return objects.computeIfAbsent(
        objects.size() < MAX_OBJECTS || objects.containsKey(object)
            ? object
            : DataObject.unexplained(),
        unseen -> objects.size());
  }

  void write(ProfileWriter writer) {
    objects.keySet().forEach(writer::add);
    if (objects.size() >= MAX_OBJECTS) {
      writer.add(
          Diagnostic.warning(
              "The samples touch 100,000 data objects, the limit. Later ones count as"
                  + " unexplained."));
    }
  }

  /** Most code works on its own module's variables, and its mapping says where those are. */
  private Optional<DataObject> ofCodesModule(Sample sample, AddressSpace<Code> space) {
    AddressSpace.Mapping<Code> code = space.find(sample.address());
    return code == null
        ? Optional.empty()
        : binaries
            .of(code.code())
            .binary()
            .flatMap(
                binary -> {
                  long start = binary.file().addressOf(code.fileOffsetOf(sample.address()));
                  return start == -1
                      ? Optional.empty()
                      : variable(
                          code.code(), binary, sample.dataAddress() - sample.address() + start);
                });
  }

  /** A module's segments follow the one that starts its file. */
  private Optional<DataObject> ofMappedModule(long address, AddressSpace<Code> space) {
    AddressSpace.Mapping<Code> mapping = space.find(address);
    for (int i = 0;
        i < MOST_SEGMENTS && mapping != null;
        i++, mapping = space.find(mapping.start() - 1)) {
      Optional<Binary> binary =
          mapping.fileOffset() == 0 ? binaries.of(mapping.code()).binary() : Optional.empty();
      if (binary.isPresent()) {
        return variable(
            mapping.code(),
            binary.get(),
            address - mapping.start() + (binary.get().file().addressOf(0) & -PAGE_BYTES));
      }
    }
    return Optional.empty();
  }

  private Optional<DataObject> variable(Code code, Binary binary, long address) {
    DataSymbols.Symbol symbol =
        variables.computeIfAbsent(binary, unseen -> new Variables(binary.file())).at(address);
    return symbol == null
        ? Optional.empty()
        : Optional.of(
            named.computeIfAbsent(
                List.of(binary, symbol),
                unseen ->
                    DataObject.variable(
                        VariableNames.of(symbol.name(), binary),
                        code.file.path(),
                        symbol.address(),
                        symbol.bytes())));
  }

  private DataObject ofMapping(AddressSpace.@Nullable Mapping<Code> mapping) {
    if (mapping == null) {
      return DataObject.unexplained();
    }
    DataObject.Kind kind =
        switch (mapping.code().file.path()) {
          case "[heap]" -> DataObject.Kind.HEAP;
          case "[stack]" -> DataObject.Kind.STACK;
          default -> DataObject.Kind.MAPPED;
        };
    return region(
        kind,
        mapping.code().isGenerated() ? "" : mapping.code().file.path(),
        kind == DataObject.Kind.MAPPED ? mapping.start() : 0,
        Math.max(0, mapping.end() - mapping.start()));
  }

  private static DataObject region(DataObject.Kind kind, String name, long offset, long bytes) {
    return new DataObject(kind, name, "", offset, bytes, bytes, 1, List.of());
  }
}
