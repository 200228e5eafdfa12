package jcollect.readers.binary.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import jcollect.events.base.OsText;
import org.jspecify.annotations.Nullable;

/** A little-endian ELF file of 32 or 64 bits. Opening it reads only the headers and build ID. */
public final class ElfFile {
  public static final int EM_X86_64 = 62;
  public static final int EM_AARCH64 = 183;

  private static final int MAGIC = 0x464c457f;
  private static final int PT_LOAD = 1;
  private static final int PT_INTERP = 3;
  private static final int PT_NOTE = 4;
  private static final int PT_GNU_EH_FRAME = 0x6474e550;
  private static final int PF_X = 1;
  private static final int LARGEST_PAGE_BYTES = 1 << 16;
  private static final int NT_GNU_BUILD_ID = 3;
  private static final int GNU = 0x00554e47;
  private static final int SHN_XINDEX = 0xffff;
  private static final int MAX_SECTIONS = 1 << 20;
  private static final int EDGE_BYTES = 1024;

  private record Segment(
      int type,
      int flags,
      long fileOffset,
      long address,
      long fileSize,
      long memorySize,
      long alignment) {}

  private final String name;
  private final Image image;
  private final int wordSize;
  private final int machine;
  private final long entry;
  private final List<Segment> segments = new ArrayList<>();
  private final List<Section> sections = new ArrayList<>();
  private final RangeMap code;
  private final String buildId;
  private final byte[] head;
  private final byte[] tail;
  private String sectionDamage = "";

  private ElfFile(String name, Image image) {
    this.name = name;
    this.image = image;
    head = readHead();
    tail = readTail();
    Cursor header = new Cursor("the ELF header", ByteBuffer.wrap(head));
    if (header.remaining() < 4 || header.s32() != MAGIC) {
      throw new Malformed("it is not an ELF file");
    }
    wordSize = 4 * header.u8();
    if ((wordSize != 4 && wordSize != 8) || header.u8() != 1) {
      throw new Malformed("only little-endian ELF of 32 or 64 bits is supported");
    }
    header.skip(12);
    machine = header.u16();
    header.skip(4);
    entry = header.unsigned(wordSize);
    long segmentsAt = header.unsigned(wordSize);
    long sectionsAt = header.unsigned(wordSize);
    header.skip(6);
    readSegments(segmentsAt, header.u16(), header.u16());
    try {
      readSections(sectionsAt, header.u16(), header.u16(), header.u16());
    } catch (Malformed e) {
      // The kernel runs a file whatever its section headers hold.
      sections.clear();
      sectionDamage = String.valueOf(e.getMessage());
    }
    RangeMap.Builder ranges = new RangeMap.Builder();
    for (int i = 0; i < sections.size(); i++) {
      Section section = sections.get(i);
      if (section.isCode()) {
        ranges.add(section.address(), section.address() + section.size(), i);
      }
    }
    code = ranges.build();
    buildId = findBuildId();
  }

  /** Maps a file and closes it, so that it stays readable once deleted. */
  public static ElfFile open(Path file) throws IOException {
    String name = OsText.name(file.toAbsolutePath());
    try {
      try {
        return new ElfFile(name, Image.map(file));
      } finally {
        MappedFaults.deliver();
      }
    } catch (Malformed e) {
      throw new IOException("cannot read " + name + ": " + e.getMessage(), e);
    } catch (InternalError e) {
      throw new IOException("cannot read " + name + ": it is being rewritten", e);
    }
  }

  public static ElfFile of(String name, byte[] bytes) throws IOException {
    try {
      return new ElfFile(name, Image.of(ByteBuffer.wrap(bytes)));
    } catch (Malformed e) {
      throw new IOException("cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  /** What messages call the file: its path, where it has one. */
  public String name() {
    return name;
  }

  public int machine() {
    return machine;
  }

  /** Lower-case hex, or empty. */
  public String buildId() {
    return buildId;
  }

  /** Why the section headers were ignored, or empty. */
  public String sectionDamage() {
    return sectionDamage;
  }

  /** The virtual address at which a byte of the file is loaded, or -1. */
  public long addressOf(long fileOffset) {
    for (Segment segment : segments) {
      long within = fileOffset - segment.fileOffset();
      if (segment.type() == PT_LOAD && within >= 0 && within < segment.fileSize()) {
        return segment.address() + within;
      }
    }
    return -1;
  }

  /**
   * Like {@link #addressOf}, for the start of an executable mapping, which may lie on a page before
   * the start of its segment.
   */
  public long codeAddressOf(long fileOffset) {
    for (Segment segment : segments) {
      long within = fileOffset - segment.fileOffset();
      if (segment.type() == PT_LOAD
          && (segment.flags() & PF_X) != 0
          && within > -LARGEST_PAGE_BYTES
          && within < segment.fileSize()) {
        return segment.address() + within;
      }
    }
    return -1;
  }

  /** The offset in the file of a virtual address, or -1. */
  public long fileOffsetOf(long address) {
    Segment segment = segmentAt(address);
    return segment == null ? -1 : segment.fileOffset() + address - segment.address();
  }

  /** The file's bytes from a virtual address to the end of its segment; none outside one. */
  public Cursor loadedFrom(long address) {
    Segment segment = segmentAt(address);
    if (segment == null) {
      return Cursor.empty("a segment");
    }
    long within = address - segment.address();
    return image.slice(
        "a segment", segment.fileOffset() + within, Math.min(segment.fileSize() - within, 1 << 30));
  }

  private @Nullable Segment segmentAt(long address) {
    for (Segment segment : segments) {
      long within = address - segment.address();
      if (segment.type() == PT_LOAD && within >= 0 && within < segment.fileSize()) {
        return segment;
      }
    }
    return null;
  }

  /** The address of its first instruction, or 0. */
  public long entry() {
    return entry;
  }

  /** The address of {@code .eh_frame_hdr}, or -1. */
  public long frameHeaderAddress() {
    for (Segment segment : segments) {
      if (segment.type() == PT_GNU_EH_FRAME && segment.fileSize() > 0) {
        return segment.address();
      }
    }
    return -1;
  }

  /** The loader that it names; empty for a static program or a library. */
  public String interpreter() {
    for (Segment segment : segments) {
      if (segment.type() == PT_INTERP) {
        return image.slice("the loader's name", segment.fileOffset(), segment.fileSize()).string();
      }
    }
    return "";
  }

  /** The address of a section, or -1. */
  public long sectionAddress(String sectionName) {
    Section section = find(sectionName);
    return section == null ? -1 : section.address();
  }

  /** Whether an address is among the stubs through which other modules are called. */
  public boolean isPlt(long address) {
    Section section = codeSectionAt(address);
    return section != null && section.name().contains("plt");
  }

  /** Whether a loaded segment, with the zeros that follow its contents, lies across an address. */
  public boolean spans(long address) {
    return segments.stream()
        .anyMatch(
            s ->
                s.type() == PT_LOAD
                    && s.address() <= address
                    && address - s.address() < s.memorySize());
  }

  /** The loaded segments, with the zeros that follow their contents. */
  public List<DataSymbols.Symbol> loadedSegments() {
    return segments.stream()
        .filter(s -> s.type() == PT_LOAD)
        .map(s -> new DataSymbols.Symbol("", s.address(), s.memorySize()))
        .toList();
  }

  /** The sections of code, by address. */
  public List<DataSymbols.Symbol> codeSections() {
    return sections.stream()
        .filter(Section::isCode)
        .sorted(Comparator.comparingLong(Section::address))
        .map(s -> new DataSymbols.Symbol(s.name(), s.address(), s.size()))
        .toList();
  }

  public boolean isCode(long address) {
    return code.get(address) != RangeMap.NONE;
  }

  public void forEachCodeSection(RangeMap.Visitor visitor) {
    code.forEach(visitor);
  }

  /** The code from one address up to another, or up to the end of its section. */
  public Cursor code(long start, long end) {
    Section section = codeSectionAt(start);
    if (section == null || section.type() == Section.SHT_NOBITS) {
      return Cursor.empty("code");
    }
    long within = start - section.address();
    long length = Math.min(end - start, section.size() - within);
    return image.slice(section.name(), section.fileOffset() + within, length);
  }

  public boolean has(String sectionName) {
    return find(sectionName) != null;
  }

  /** A section's bytes, expanded anew if they are compressed; none if it is absent. */
  public Cursor read(String sectionName) {
    Section section = find(sectionName);
    return section == null ? Cursor.empty(sectionName) : read(section);
  }

  /** Likewise, but its start can be read while the rest is being expanded. */
  public Arriving readAsItArrives(String sectionName) {
    Section section = find(sectionName);
    return section == null ? Arriving.whole(Cursor.empty(sectionName)) : begin(section, true);
  }

  /** The symbols that Fedora and RHEL keep, compressed, in a stripped file. */
  public @Nullable ElfFile miniDebugInfo() {
    String section = ".gnu_debugdata";
    return has(section) ? new ElfFile(name, Image.of(Inflation.xz(section, read(section)))) : null;
  }

  /** The checksum of the whole file, as {@code .gnu_debuglink} holds it. */
  public long crc32() {
    CRC32 crc = new CRC32();
    int step = 1 << 16;
    for (long at = 0; at < image.size(); at += step) {
      crc.update(copy(at, Math.min(step, image.size() - at)));
    }
    return crc.getValue();
  }

  /**
   * Whether the file has been overwritten in place, as {@code cp} does. Its two ends hold the
   * headers and the build ID. If it has shrunk, this may throw {@link InternalError} instead.
   */
  public boolean hasChanged() {
    return !Arrays.equals(head, readHead()) || !Arrays.equals(tail, readTail());
  }

  int wordSize() {
    return wordSize;
  }

  List<Section> sections() {
    return sections;
  }

  @Nullable Section codeSectionAt(long address) {
    int index = code.get(address);
    return index == RangeMap.NONE ? null : sections.get(index);
  }

  Section linkedTo(Section section) {
    if (section.link() < 0 || section.link() >= sections.size()) {
      throw new Malformed(section.name() + " links to a section that does not exist");
    }
    return sections.get(section.link());
  }

  Cursor read(Section section) {
    Arriving bytes = begin(section, false);
    bytes.await(Long.MAX_VALUE);
    return bytes.start();
  }

  private Arriving begin(Section section, boolean aside) {
    if (section.type() == Section.SHT_NOBITS) {
      return Arriving.whole(Cursor.empty(section.name()));
    }
    Cursor raw = image.slice(section.name(), section.fileOffset(), section.size());
    if (section.isCompressed()) {
      return Inflation.standard(section.name(), raw, wordSize, aside);
    }
    return section.name().startsWith(".zdebug")
        ? Inflation.gnu(section.name(), raw, aside)
        : Arriving.whole(raw);
  }

  private @Nullable Section find(String sectionName) {
    String compressed = ".z" + sectionName.substring(1);
    for (Section section : sections) {
      if (section.type() != Section.SHT_NOBITS
          && (section.name().equals(sectionName) || section.name().equals(compressed))) {
        return section;
      }
    }
    return null;
  }

  private byte[] readHead() {
    return copy(0, Math.min(EDGE_BYTES, image.size()));
  }

  private byte[] readTail() {
    long length = Math.min(EDGE_BYTES, image.size());
    return copy(image.size() - length, length);
  }

  private byte[] copy(long fileOffset, long length) {
    return image.slice("the file", fileOffset, length).bytes(length);
  }

  private void readSegments(long fileOffset, int entrySize, int count) {
    Cursor table = image.slice("the program headers", fileOffset, (long) entrySize * count);
    for (int i = 0; i < count; i++) {
      Cursor in = table.take(entrySize);
      int type = in.s32();
      int flags = wordSize == 8 ? in.s32() : 0;
      long offset = in.unsigned(wordSize);
      long address = in.unsigned(wordSize);
      in.skip(wordSize);
      long fileSize = in.unsigned(wordSize);
      long memorySize = in.unsigned(wordSize);
      flags = wordSize == 8 ? flags : in.s32();
      segments.add(
          new Segment(type, flags, offset, address, fileSize, memorySize, in.unsigned(wordSize)));
    }
  }

  private void readSections(long fileOffset, int entrySize, int shortCount, int shortNamesIndex) {
    if (fileOffset == 0) {
      return;
    }
    String what = "the section headers";
    // Values too large for the ELF header are kept in section 0.
    Section zero = readSection(image.slice(what, fileOffset, entrySize), null);
    long count = shortCount == 0 ? zero.size() : shortCount;
    long namesIndex = shortNamesIndex == SHN_XINDEX ? zero.link() : shortNamesIndex;
    if (count < 0 || count > MAX_SECTIONS) {
      throw new Malformed("it claims " + Long.toUnsignedString(count) + " sections");
    }
    Cursor table = image.slice(what, fileOffset, count * entrySize);
    Section strings = readSection(table.at(namesIndex * entrySize), null);
    Cursor names = image.slice("the section names", strings.fileOffset(), strings.size());
    for (int i = 0; i < count; i++) {
      sections.add(readSection(table.take(entrySize), names));
    }
  }

  private Section readSection(Cursor in, @Nullable Cursor names) {
    long nameOffset = in.u32();
    int type = in.s32();
    long flags = in.unsigned(wordSize);
    long address = in.unsigned(wordSize);
    long offset = in.unsigned(wordSize);
    long size = in.unsigned(wordSize);
    int link = in.s32();
    in.skip(4L + wordSize);
    String title = names == null ? "" : names.at(nameOffset).string();
    return new Section(title, type, flags, address, offset, size, link, in.unsigned(wordSize));
  }

  private String findBuildId() {
    // Sections come first: in a separate debug file, the segments' offsets may be stale.
    for (Section section : sections) {
      if (section.type() == Section.SHT_NOTE && section.name().equals(".note.gnu.build-id")) {
        return buildIdIn(section.fileOffset(), section.size(), 4);
      }
    }
    for (Segment segment : segments) {
      if (segment.type() == PT_NOTE) {
        int alignment = segment.alignment() == 8 ? 8 : 4;
        String id = buildIdIn(segment.fileOffset(), segment.fileSize(), alignment);
        if (!id.isEmpty()) {
          return id;
        }
      }
    }
    return "";
  }

  private String buildIdIn(long fileOffset, long size, int alignment) {
    try {
      Cursor in = image.slice("a note", fileOffset, size);
      while (in.hasMore()) {
        long ownerSize = in.u32();
        long valueSize = in.u32();
        int type = in.s32();
        Cursor owner = in.take(ownerSize);
        in.skip(-in.position() & (alignment - 1));
        if (type == NT_GNU_BUILD_ID && ownerSize == 4 && owner.s32() == GNU && valueSize <= 256) {
          return HexFormat.of().formatHex(in.bytes(valueSize));
        }
        in.skip(valueSize);
        in.skip(-in.position() & (alignment - 1));
      }
      return "";
    } catch (Malformed brokenNote) {
      return "";
    }
  }
}
