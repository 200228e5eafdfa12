package jcollect.readers.binary.space;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of addresses, such as the mappings or the heap blocks of one process, each with what lies
 * there. A new one replaces whatever it overlaps. Addresses are unsigned.
 */
public final class AddressSpace<T> {
  private final NavigableMap<Long, Mapping<T>> byStart = new TreeMap<>(Long::compareUnsigned);
  private @Nullable Mapping<T> recent;

  public record Mapping<T>(long start, long end, long fileOffset, T code) {
    boolean holds(long runtimeAddress) {
      return Long.compareUnsigned(runtimeAddress - start, end - start) < 0;
    }

    public long fileOffsetOf(long runtimeAddress) {
      return runtimeAddress - start + fileOffset;
    }
  }

  public AddressSpace<T> copy() {
    AddressSpace<T> copy = new AddressSpace<>();
    copy.byStart.putAll(byStart);
    return copy;
  }

  public void map(long start, long length, long fileOffset, T code) {
    long end = start + length;
    if (Long.compareUnsigned(start, end) < 0) {
      unmap(start, length);
      byStart.put(start, new Mapping<>(start, end, fileOffset, code));
    }
  }

  public void unmap(long start, long length) {
    long end = start + length;
    if (Long.compareUnsigned(start, end) < 0) {
      splitAt(start);
      splitAt(end);
      byStart.subMap(start, end).clear();
      recent = null;
    }
  }

  /** Removes the range that starts at an address, if one does. */
  public void unmapAt(long start) {
    byStart.remove(start);
    recent = null;
  }

  public void clear() {
    byStart.clear();
    recent = null;
  }

  /** Maps a range, but leaves those parts of older mappings within it that pass a test. */
  public void mapExcept(
      long start, long length, long fileOffset, T code, Predicate<Mapping<T>> stays) {
    long end = start + length;
    if (Long.compareUnsigned(start, end) < 0) {
      splitAt(start);
      splitAt(end);
      List<Mapping<T>> older = List.copyOf(byStart.subMap(start, end).values());
      map(start, length, fileOffset, code);
      for (Mapping<T> old : older) {
        if (stays.test(old)) {
          map(old.start(), old.end() - old.start(), old.fileOffset(), old.code());
        }
      }
    }
  }

  public @Nullable Mapping<T> find(long runtimeAddress) {
    if (recent == null || !recent.holds(runtimeAddress)) {
      Map.Entry<Long, Mapping<T>> below = byStart.floorEntry(runtimeAddress);
      recent = below != null && below.getValue().holds(runtimeAddress) ? below.getValue() : null;
    }
    return recent;
  }

  /** What lies at an address. */
  public @Nullable T at(long runtimeAddress) {
    Mapping<T> mapping = find(runtimeAddress);
    return mapping == null ? null : mapping.code();
  }

  public int size() {
    return byStart.size();
  }

  private void splitAt(long address) {
    Mapping<T> old = find(address);
    if (old != null && old.start() != address) {
      byStart.put(old.start(), new Mapping<>(old.start(), address, old.fileOffset(), old.code()));
      byStart.put(
          address, new Mapping<>(address, old.end(), old.fileOffsetOf(address), old.code()));
      recent = null;
    }
  }
}
