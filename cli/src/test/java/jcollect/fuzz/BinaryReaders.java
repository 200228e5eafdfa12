package jcollect.fuzz;

import com.carrotsearch.hppc.LongArrayList;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import jcollect.collector.trace.Tracing;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.readers.binary.elf.DataSymbols;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.binary.symbols.VariableNames;
import jcollect.readers.binary.unwind.CallFrames;
import jcollect.readers.binary.unwind.Memory;
import jcollect.readers.binary.unwind.Registers;
import jcollect.readers.binary.unwind.Unwinder;

/** Damages chosen sections of a binary, and asks of it all that a recording would. */
final class BinaryReaders {
  private static final int PLACES = 100;
  private static final long STACK = 0x7000_0000_0000L;

  private record Section(String name, long address, int offset, int size) {}

  private BinaryReaders() {}

  static boolean elf(Path seed, Path input, Mutator random) throws IOException {
    return read(seed, input, random, name -> !name.matches("\\.(debug_|eh_frame|text).*"));
  }

  static boolean dwarf(Path seed, Path input, Mutator random) throws IOException {
    return read(seed, input, random, name -> name.startsWith(".debug_"));
  }

  private static boolean read(Path seed, Path input, Mutator random, Predicate<String> chosen)
      throws IOException {
    byte[] bytes = Files.readAllBytes(seed);
    List<Section> sections = sections(bytes);
    damage(bytes, sections, chosen, random);
    Files.write(input, chosen.test("") && random.oneIn(8) ? random.bytes(bytes) : bytes);
    Binary binary;
    try {
      binary = Binary.of(Files.readAllBytes(input));
    } catch (IOException refused) {
      return false;
    }
    List<Section> code = code(sections);
    for (int i = 0; i < PLACES; i++) {
      Section section = random.pick(code);
      long offset = section.offset() + (long) random.below(section.size());
      binary.resolve(offset).frames().forEach(frame -> binary.checksum(frame.file()));
      long start = binary.symbolStart(offset);
      if (start >= 0 && i % 10 == 0) {
        binary.code(0, start, 1 << 20);
      }
    }
    binary.file().loadedSegments();
    try {
      DataSymbols.of(binary.file()).forEach(symbol -> VariableNames.of(symbol.name(), binary));
      binary.symbols(name -> true);
      binary.inlined(name -> true);
    } catch (Malformed asPromised) {
      return false;
    }
    if (binary.warnings().toString().contains("too little memory")) {
      throw new Finding("out of memory", binary.warnings().toString());
    }
    return true;
  }

  /** Walks stacks of rubbish, and plans {@code -trace}, which reads the same tables. */
  static boolean unwinding(Path seed, Path input, Mutator random) throws IOException {
    byte[] bytes = Files.readAllBytes(seed);
    List<Section> sections = sections(bytes);
    damage(bytes, sections, name -> name.contains("_frame") || name.equals(".text"), random);
    Files.deleteIfExists(input); // The last one may still be mapped.
    Files.write(input, bytes);
    ElfFile file = ElfFile.of("input", bytes);
    boolean arm = file.machine() == ElfFile.EM_AARCH64;
    Unwinder.Placed placed = new Unwinder.Placed(new CallFrames(file), 0);
    Unwinder unwinder = new Unwinder(arm, address -> file.isCode(address) ? placed : null);
    Memory memory = new Rubbish(code(sections), random);
    boolean climbed = false;
    for (int i = 0; i < PLACES; i++) {
      Registers registers = new Registers(arm);
      for (int register = 0; register <= (arm ? 32 : 16) && i % 4 != 0; register++) {
        registers.set(register, STACK + 8L * random.below(64));
      }
      registers.setPosition(address(code(sections), random), STACK);
      LongArrayList frames = new LongArrayList();
      unwinder.walk(registers, memory, frames);
      climbed |= frames.size() > 1;
    }
    try {
      if (random.oneIn(10)) {
        new Tracing(List.of("*")).check(Optional.of(input.toString()), new Environment(List.of()));
      }
    } catch (UserError refused) {
      // Nothing in it can be traced.
    }
    return climbed;
  }

  private record Rubbish(List<Section> code, Mutator random) implements Memory {
    @Override
    public long word(long address) {
      return switch (random.below(12)) {
        case 0 -> UNREADABLE;
        case 1 -> random.number(address);
        case 2, 3 -> address + 8L * random.below(64);
        default -> address(code, random);
      };
    }

    @Override
    public long constant(long address) {
      return word(address);
    }

    @Override
    public boolean isLate(long address) {
      return address > STACK + 512;
    }
  }

  private static long address(List<Section> code, Mutator random) {
    Section section = random.pick(code);
    return section.address() + random.below(section.size());
  }

  private static List<Section> code(List<Section> sections) {
    return sections.stream()
        .filter(each -> each.name().startsWith(".text") || each.name().startsWith(".plt"))
        .toList();
  }

  private static void damage(
      byte[] bytes, List<Section> sections, Predicate<String> chosen, Mutator random) {
    List<Section> targets = sections.stream().filter(each -> chosen.test(each.name())).toList();
    for (int left = random.changes(); left > 0 && !targets.isEmpty(); left--) {
      Section section = random.pick(targets);
      for (int within = random.changes(); within > 0; within--) {
        random.damage(bytes, section.offset(), section.offset() + section.size());
      }
    }
  }

  /** The file's own header and its two tables count as sections without a name. */
  private static List<Section> sections(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int table = in.getInt(0x28);
    int count = in.getShort(0x3c);
    int names = in.getInt(table + 64 * in.getShort(0x3e) + 0x18);
    List<Section> sections = new ArrayList<>();
    sections.add(new Section("", 0, 0, 64));
    sections.add(new Section("", 0, in.getInt(0x20), 56 * in.getShort(0x38)));
    sections.add(new Section("", 0, table, 64 * count));
    for (int at = table + 64; at < table + 64 * count; at += 64) {
      String name = new String(bytes, names + in.getInt(at), 32, StandardCharsets.ISO_8859_1);
      if (in.getInt(at + 4) != 8) { // SHT_NOBITS
        sections.add(
            new Section(
                name.split("\0", 2)[0],
                in.getLong(at + 0x10),
                in.getInt(at + 0x18),
                in.getInt(at + 0x20)));
      }
    }
    return sections;
  }
}
