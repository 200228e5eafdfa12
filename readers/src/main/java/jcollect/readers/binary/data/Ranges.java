package jcollect.readers.binary.data;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Ranges of addresses, each with a value. A new one replaces whatever it overlaps. */
public final class Ranges<T> {
  private final NavigableMap<Long, Range<T>> byStart = new TreeMap<>();

  private record Range<T>(long end, T value) {}

  public void put(long start, long bytes, T value) {
    clear(start, bytes);
    if (start >= 0 && start + bytes > start) {
      byStart.put(start, new Range<>(start + bytes, value));
    }
  }

  public void clear(long start, long bytes) {
    if (start + bytes > start) {
      split(start);
      split(start + bytes);
      byStart.subMap(start, start + bytes).clear();
    }
  }

  public void removeAt(long start) {
    byStart.remove(start);
  }

  public void clear() {
    byStart.clear();
  }

  public void putAll(Ranges<T> other) {
    byStart.putAll(other.byStart);
  }

  public @Nullable T at(long address) {
    Map.Entry<Long, Range<T>> below = byStart.floorEntry(address);
    return below != null && address < below.getValue().end() ? below.getValue().value() : null;
  }

  private void split(long address) {
    Map.Entry<Long, Range<T>> below = byStart.lowerEntry(address);
    if (below != null && address < below.getValue().end()) {
      byStart.put(address, below.getValue());
      byStart.put(below.getKey(), new Range<>(address, below.getValue().value()));
    }
  }
}
