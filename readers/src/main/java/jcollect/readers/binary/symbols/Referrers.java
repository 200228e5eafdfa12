package jcollect.readers.binary.symbols;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import jcollect.readers.binary.elf.ElfFile;

/** The instructions that refer to some chosen addresses. */
final class Referrers {
  private final LongObjectHashMap<LongArrayList> sitesByTarget = new LongObjectHashMap<>();

  void watch(long target) {
    sitesByTarget.put(target, new LongArrayList());
  }

  void scan(ElfFile binary, long start, long end) {
    CodeReferences.scan(
        binary,
        start,
        end,
        (kind, target, site) -> {
          LongArrayList sites = sitesByTarget.get(target);
          if (sites != null) {
            sites.add(site);
          }
        });
  }

  long[] sitesOf(long target) {
    LongArrayList sites = sitesByTarget.get(target);
    return sites == null ? new long[0] : sites.toArray();
  }
}
