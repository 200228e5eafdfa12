package jcollect.collector.hazard;

import com.github.icedland.iced.x86.CpuidFeature;
import com.github.icedland.iced.x86.EncodingKind;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.dec.CodeReader;
import com.github.icedland.iced.x86.dec.Decoder;
import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.unwind.CallFrames;
import org.jspecify.annotations.Nullable;

/**
 * Decoding all of a large program would take seconds. So a table picks the bytes that could be a
 * wanted opcode; decoding from a little earlier, by when it has nearly always fallen into step,
 * weeds out operands that only look so; and decoding from the routine's start confirms the rest.
 */
final class X86Scan implements Scan {
  private static final int CHUNK_BYTES = 1 << 17;
  private static final int LARGE_BYTES = 4 << 20;
  private static final int RUN_UP_BYTES = 32;
  private static final int LONG_RUN_UP_BYTES = 1024;
  private static final int LONGEST_INSTRUCTION_BYTES = 15;

  /** By a byte and the next. */
  private static final boolean[] MAY_START = pairs();

  private final ElfFile file;
  private final CallFrames frames;
  private final Stretch runUp = new Stretch();
  private final Stretch routine = new Stretch();

  X86Scan(ElfFile file) {
    this.file = file;
    frames = new CallFrames(file);
  }

  /** Some code, with a decoder that only goes forward. */
  private final class Stretch extends CodeReader {
    private byte[] bytes = new byte[0];
    private long start = -1;
    private int next;
    private @Nullable Decoder decoder;
    private final Instruction instruction = new Instruction();

    void load(long from, long to) {
      bytes = read(from, to);
      start = from;
      next = 0;
    }

    @Override
    public int readByte() {
      return next < bytes.length ? bytes[next++] & 0xff : -1;
    }

    /** The instruction that holds an address. */
    @Nullable Sighting at(long address) {
      if (decoder == null) { // Its tables take long to load, and small programs need none.
        decoder = new Decoder(64, this);
      }
      if (start + next > address) {
        return null; // It lies in the instruction that was judged last.
      }
      while (start + next <= address && next < bytes.length) {
        decoder.setIP(start + next);
        decoder.decode(instruction);
      }
      return judge(instruction);
    }
  }

  @Override
  public boolean find(long start, long end, Predicate<Sighting> taken) {
    for (long address : candidates(start, end)) {
      runUp.load(Math.max(start, address - RUN_UP_BYTES), address + LONGEST_INSTRUCTION_BYTES);
      Sighting sighting = runUp.at(address);
      sighting = sighting == null ? null : confirmed(address, start);
      if (sighting != null && taken.test(sighting)) {
        return true;
      }
    }
    return false;
  }

  private long[] candidates(long start, long end) {
    if (end - start <= LARGE_BYTES) {
      return candidatesInChunk(start, end).toArray();
    }
    // The decoder's tables load meanwhile.
    ForkJoinPool.commonPool().execute(() -> judge(new Decoder(64, new byte[2]).decode()));
    return LongStream.rangeClosed(0, (end - start - 1) / CHUNK_BYTES)
        .parallel()
        .map(chunk -> start + chunk * CHUNK_BYTES)
        .flatMap(from -> candidatesInChunk(from, Math.min(end, from + CHUNK_BYTES)))
        .toArray();
  }

  private LongStream candidatesInChunk(long from, long to) {
    byte[] bytes = read(from, to + LONGEST_INSTRUCTION_BYTES);
    int end = (int) Math.min(to - from, bytes.length - 1);
    LongStream.Builder found = LongStream.builder();
    for (int at = nextPair(bytes, 0, end); at < end; at = nextPair(bytes, at + 1, end)) {
      if (at + LONGEST_INSTRUCTION_BYTES > bytes.length || fits(bytes, at)) {
        found.add(from + at);
      }
    }
    return found.build();
  }

  private byte[] read(long from, long to) {
    Cursor code = file.code(from, to);
    return code.bytes(code.remaining());
  }

  @Override
  public boolean findUses(long start, long end, long[] targets, Use taken) {
    long lowest = targets[0];
    long highest = targets[targets.length - 1];
    for (long from = start; from < end; from += CHUNK_BYTES) {
      byte[] bytes = read(from, Math.min(end, from + CHUNK_BYTES + 4));
      int displacement = 0;
      for (int at = 1; at < bytes.length; at++) {
        displacement = displacement >>> 8 | bytes[at] << 24;
        boolean isAbsolute = displacement >= lowest && displacement <= highest;
        long relative = from + at + 1 + displacement;
        if ((isAbsolute || (relative >= lowest && relative <= highest)) && at >= 4) {
          int before = bytes[at - 4] & 0xff;
          // A call, a jump, or the ModRM for RIP; else a mov, as the linker makes of a GOT load.
          boolean isRelative = (before & 0xfe) == 0xe8 || (before & 0xc7) == 5;
          long target = isRelative ? relative : displacement;
          if ((isRelative || (before >= 0xb8 && before <= 0xc7))
              && Arrays.binarySearch(targets, target) >= 0
              && taken.test(from + at, target)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private @Nullable Sighting confirmed(long address, long earliest) {
    CallFrames.Extent extent = frames.extentAt(address);
    if (extent == null) { // Assembly, or built without unwind tables.
      long start = Math.max(earliest, address - LONG_RUN_UP_BYTES);
      runUp.load(start, address + LONGEST_INSTRUCTION_BYTES);
      return runUp.at(address);
    }
    if (routine.start != extent.start()) {
      routine.load(extent.start(), extent.end());
    }
    return routine.at(address);
  }

  private static int nextPair(byte[] bytes, int from, int end) {
    boolean[] table = MAY_START;
    int pair = from < end ? bytes[from] & 0xff : 0;
    for (int at = from; at < end; at++) {
      pair = (pair << 8 | (bytes[at + 1] & 0xff)) & 0xffff;
      if (table[pair]) {
        return at;
      }
    }
    return end;
  }

  private static boolean[] pairs() {
    boolean[] table = new boolean[1 << 16];
    // Any x87 computation has a load from memory or a popping store. An opcode, and ModRM's reg:
    for (int form : new int[] {0xd90, 0xd93, 0xdd0, 0xdd3, 0xdb0, 0xdb5, 0xdb7, 0xdf5}) {
      for (int modRm = 0; modRm < 0xc0; modRm++) {
        table[form >> 4 << 8 | modRm] |= (modRm >> 3 & 7) == (form & 7);
      }
    }
    for (int second : new int[] {0x01, 0x2b, 0x33, 0x38, 0x3a, 0x78, 0x79, 0xa2, 0xae, 0xc7}) {
      table[0x0f00 | second] = true;
    }
    for (int second = 0; second < 0x100; second++) {
      table[0x6200 | second] = (second & 8) == 0 && (second & 3) != 0; // EVEX
      table[0xc400 | second] = (second & 0x1c) == 0 && (second & 3) != 0; // VEX
      table[0x8f00 | second] = (second & 0x1f) >= 8 && (second & 0x1f) <= 10; // XOP
    }
    table[0xc5f8] = true;
    return table;
  }

  /** Whether the bytes after a pair from the table could still be those of a wanted opcode. */
  private static boolean fits(byte[] bytes, int at) {
    int second = bytes[at + 1] & 0xff;
    int third = bytes[at + 2] & 0xff;
    int fourth = bytes[at + 3] & 0xff;
    return switch (bytes[at] & 0xff) {
      case 0x0f ->
          switch (second) {
            case 0x38, 0x3a -> third >= 0xc8;
            case 0x01, 0x78, 0x79, 0xc7 -> third >= 0x20;
            default -> true;
          };
      case 0x62 -> (third & 4) != 0;
      case 0x8f -> (third & 3) == 0 && third != 0;
      case 0xc5 -> third == 0xae;
      case 0xc4 -> (second & 3) == 1 ? fourth == 0xae : mayBeNewerVex(fourth);
      default -> {
        // The usual look-alike is a displacement, which ends in 00 or FF where code would not go
        // on.
        int length = 2 + ((second & 7) == 4 ? 1 : 0) + (second >= 0x80 ? 4 : second >> 6);
        yield (second & 0xc7) == 5 || (second & 0xc7) == 4 || bytes[at + length] != 0;
      }
    };
  }

  private static boolean mayBeNewerVex(int opcode) {
    return switch (opcode) {
      case 0x44, 0x49, 0x4b, 0x50, 0x51, 0x52, 0x53, 0x72, 0xb0, 0xb1, 0xb4, 0xb5 -> true;
      default -> opcode >= 0xcb && opcode <= 0xef;
    };
  }

  private static @Nullable Sighting judge(Instruction instruction) {
    Effect effect =
        switch (instruction.getMnemonic()) {
          case Mnemonic.FLD, Mnemonic.FILD, Mnemonic.FSTP -> Effect.LONG_DOUBLE;
          case Mnemonic.LDMXCSR, Mnemonic.STMXCSR, Mnemonic.VLDMXCSR, Mnemonic.VSTMXCSR ->
              Effect.FP_ENVIRONMENT;
          case Mnemonic.CPUID -> Effect.CPUID;
          default -> instruction.getEncoding() == EncodingKind.EVEX ? Effect.AVX_512 : null;
        };
    if (effect != null) {
      return new Sighting(instruction.getIP(), effect, "");
    }
    for (int feature : instruction.getCpuidFeatures()) {
      String lacking = lacking(feature);
      if (!lacking.isEmpty()) {
        return new Sighting(instruction.getIP(), Effect.NEWER_INSTRUCTION, lacking);
      }
    }
    return null;
  }

  /** The name of an extension that some supported Valgrind lacks; empty for the others. */
  private static String lacking(int feature) {
    return switch (feature) {
      case CpuidFeature.SHA, CpuidFeature.SHA512 -> "SHA";
      case CpuidFeature.SM3, CpuidFeature.SM4 -> "SM3 or SM4";
      case CpuidFeature.GFNI -> "GFNI";
      case CpuidFeature.VAES -> "VAES";
      case CpuidFeature.VPCLMULQDQ -> "VPCLMULQDQ";
      case CpuidFeature.SSE4A -> "SSE4a";
      case CpuidFeature.XOP, CpuidFeature.TBM -> "XOP";
      case CpuidFeature.AVX_VNNI, CpuidFeature.AVX_VNNI_INT8, CpuidFeature.AVX_VNNI_INT16 ->
          "AVX-VNNI";
      case CpuidFeature.AVX_IFMA -> "AVX-IFMA";
      case CpuidFeature.AVX_NE_CONVERT -> "AVX-NE-CONVERT";
      case CpuidFeature.CMPCCXADD -> "CMPCCXADD";
      case CpuidFeature.AMX_TILE -> "AMX";
      case CpuidFeature.CLWB, CpuidFeature.CLFLUSHOPT, CpuidFeature.CLZERO -> "cache control";
      case CpuidFeature.MOVDIRI, CpuidFeature.MOVDIR64B -> "MOVDIR";
      case CpuidFeature.WAITPKG, CpuidFeature.MONITORX -> "user-level wait";
      case CpuidFeature.XSAVEC, CpuidFeature.XSAVEOPT -> "XSAVEC or XSAVEOPT";
      case CpuidFeature.RDPID -> "RDPID";
      case CpuidFeature.RDPMC, CpuidFeature.RDPRU -> "RDPMC or RDPRU";
      case CpuidFeature.FSGSBASE -> "FSGSBASE";
      case CpuidFeature.PKU -> "PKU";
      case CpuidFeature.SERIALIZE -> "SERIALIZE";
      default -> "";
    };
  }
}
