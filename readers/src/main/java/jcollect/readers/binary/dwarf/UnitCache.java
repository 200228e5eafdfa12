package jcollect.readers.binary.dwarf;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Bounds the heap that units' parsed tables take, by dropping the least recently used. */
final class UnitCache {
  /** One address may need several units, which must not evict each other however large. */
  private static final int MIN_UNITS = 4;

  private final long budgetBytes;
  private final Map<Unit, Long> bytesByUnit = new LinkedHashMap<>(16, 0.75f, true);
  private long totalBytes;

  UnitCache(long budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  void charge(Unit unit, long bytes) {
    bytesByUnit.merge(unit, bytes, Long::sum);
    totalBytes += bytes;
  }

  /** Marks a unit as in use, and drops others' tables if there are too many. */
  void use(Unit unit) {
    charge(unit, 0);
    while (totalBytes > budgetBytes && bytesByUnit.size() > MIN_UNITS) {
      Iterator<Map.Entry<Unit, Long>> entries = bytesByUnit.entrySet().iterator();
      Map.Entry<Unit, Long> oldest = entries.next();
      oldest.getKey().dropTables();
      totalBytes -= oldest.getValue();
      entries.remove();
    }
  }
}
