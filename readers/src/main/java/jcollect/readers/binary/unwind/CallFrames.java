package jcollect.readers.binary.unwind;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import org.jspecify.annotations.Nullable;

/** One binary's call frame information, by virtual address. For one thread's use. */
public final class CallFrames {
  private static final int MAX_CACHED_RULES = 1 << 16;

  final ElfFile file;
  final CallSites callSites;
  private final LongObjectHashMap<@Nullable Rule> rules = new LongObjectHashMap<>();
  private @Nullable List<FrameSection> sections;

  /** The stretch of code that one entry describes: a routine, or its cold part. */
  public record Extent(long start, long end) {}

  /** Reads nothing yet. */
  public CallFrames(ElfFile file) {
    this.file = file;
    callSites = new CallSites(file);
  }

  /** The virtual address at which an executable mapping of the file starts, or -1. */
  public long codeAddressOf(long fileOffset) {
    return file.codeAddressOf(fileOffset);
  }

  public @Nullable Extent extentAt(long address) {
    Rule rule = rule(address);
    return rule == null ? null : new Extent(rule.start(), rule.end());
  }

  /** Whether the information says that this is not a place at which a call arrives. */
  public boolean deniesEntryAt(long address) {
    Rule rule = rule(address);
    if (rule == null) {
      return false;
    }
    Rule.Saved back = rule.returnAddress();
    return file.machine() == ElfFile.EM_AARCH64
        ? rule.cfaOffset() != 0 || back != null
        : rule.cfaOffset() != 8 || back == null || back.how() != Rule.How.OFFSET;
  }

  /** Whether the code here is returned to without having called. */
  public boolean isTrampolineAt(long address) {
    Rule rule = rule(address);
    return rule != null && rule.isTrampoline();
  }

  /** Null where there is none, or it is damaged. */
  @Nullable Rule rule(long address) {
    Rule rule = rules.get(address);
    if (rule == null && !rules.containsKey(address)) {
      if (rules.size() == MAX_CACHED_RULES) {
        rules.clear();
      }
      rule = read(address);
      rules.put(address, rule);
    }
    return rule;
  }

  private @Nullable Rule read(long address) {
    try {
      for (FrameSection section : sections()) {
        FrameSection.Fde fde = section.find(address);
        if (fde != null) {
          return FrameProgram.ruleAt(fde, address);
        }
      }
      return null;
    } catch (Malformed damaged) {
      return null;
    }
  }

  private List<FrameSection> sections() {
    if (sections == null) {
      sections = new ArrayList<>();
      long header = file.frameHeaderAddress();
      if (header >= 0) {
        long address = FrameSection.addressIn(file.loadedFrom(header), header);
        FrameSection section = new FrameSection(file.loadedFrom(address), address, true);
        section.useTableOf(file.loadedFrom(header), header);
        sections.add(section);
      } else if (file.has(".eh_frame")) {
        sections.add(
            new FrameSection(file.read(".eh_frame"), file.sectionAddress(".eh_frame"), true));
      }
      if (file.has(".debug_frame")) {
        sections.add(new FrameSection(file.read(".debug_frame"), 0, false));
      }
    }
    return sections;
  }
}
