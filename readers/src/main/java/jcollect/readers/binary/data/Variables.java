package jcollect.readers.binary.data;

import java.util.List;
import jcollect.readers.binary.elf.DataSymbols;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.space.AddressSpace;
import org.jspecify.annotations.Nullable;

/** A binary's variables by address. What no symbol covers goes by its segment. */
public final class Variables {
  private final AddressSpace<DataSymbols.Symbol> ranges = new AddressSpace<>();

  public Variables(ElfFile file) {
    List<DataSymbols.Symbol> all;
    try {
      all = file.hasChanged() ? file.loadedSegments() : DataSymbols.of(file);
    } catch (Malformed | InternalError unreadable) {
      all = file.loadedSegments();
    }
    all.forEach(symbol -> ranges.map(symbol.address(), symbol.bytes(), 0, symbol));
  }

  public DataSymbols.@Nullable Symbol at(long address) {
    return ranges.at(address);
  }
}
