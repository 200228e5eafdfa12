package jcollect.cli;

import com.github.icedland.iced.x86.CpuidFeature;
import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.enc.Encoder;
import com.github.icedland.iced.x86.info.InstructionInfoFactory;
import com.github.icedland.iced.x86.info.OpAccess;
import com.github.icedland.iced.x86.info.UsedRegister;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;

/**
 * Writes the routines that {@code sequences.c} runs: random instructions, and ways between them.
 */
final class RandomCode {
  private static final int ROUTINES = 256;
  private static final int ROUTINE_BYTES = 1024;
  private static final int CODE_BYTES = ROUTINES * ROUTINE_BYTES;
  private static final long CODE = 0x2_0000_0000L;
  private static final long MIDDLE = CODE + 2 * CODE_BYTES + (1 << 13);

  /** What a processor lacks gives SIGILL, which is compared like any result. */
  private static final Set<Integer> FEATURES =
      Set.of(
          CpuidFeature.INTEL8086,
          CpuidFeature.INTEL186,
          CpuidFeature.INTEL386,
          CpuidFeature.INTEL486,
          CpuidFeature.X64,
          CpuidFeature.CMOV,
          CpuidFeature.CX8,
          CpuidFeature.CMPXCHG16B,
          CpuidFeature.FPU,
          CpuidFeature.FPU387,
          CpuidFeature.SSE,
          CpuidFeature.SSE2,
          CpuidFeature.SSE3,
          CpuidFeature.SSSE3,
          CpuidFeature.SSE4_1,
          CpuidFeature.SSE4_2,
          CpuidFeature.AVX,
          CpuidFeature.AVX2,
          CpuidFeature.FMA,
          CpuidFeature.F16C,
          CpuidFeature.BMI1,
          CpuidFeature.BMI2,
          CpuidFeature.ADX,
          CpuidFeature.LZCNT,
          CpuidFeature.POPCNT,
          CpuidFeature.MOVBE,
          CpuidFeature.AES,
          CpuidFeature.SHA,
          CpuidFeature.PCLMULQDQ,
          CpuidFeature.MULTIBYTENOP,
          CpuidFeature.PREFETCHW);

  private static final Set<Integer> WIDE_FEATURES =
      Set.of(
          CpuidFeature.AVX512F,
          CpuidFeature.AVX512VL,
          CpuidFeature.AVX512BW,
          CpuidFeature.AVX512DQ,
          CpuidFeature.AVX512CD,
          CpuidFeature.AVX512_VBMI,
          CpuidFeature.AVX512_VBMI2,
          CpuidFeature.AVX512_VNNI,
          CpuidFeature.AVX512_BF16,
          CpuidFeature.AVX512_FP16);

  /**
   * These tell where the code lies or on which processor it runs, or reach far beyond their
   * operand.
   */
  private static final Set<Integer> LEFT_OUT =
      Set.of(
          Mnemonic.FNSTENV,
          Mnemonic.FNSAVE,
          Mnemonic.FLDENV,
          Mnemonic.FRSTOR,
          Mnemonic.FLDCW,
          Mnemonic.LDMXCSR,
          Mnemonic.VLDMXCSR,
          Mnemonic.BT,
          Mnemonic.BTS,
          Mnemonic.BTR,
          Mnemonic.BTC,
          Mnemonic.STD,
          Mnemonic.SGDT,
          Mnemonic.SIDT,
          Mnemonic.LSL);

  private static final String[] STARTS = {
    "", "", "48", "4d", "66", "0f", "480f", "660f", "f20f", "f30f", "660f38", "660f3a", "c5",
    "c4e2", "c462", "c4e3", "f0"
  };

  /** EVEX with each map of opcodes, and the VEX forms of the instructions on masks. */
  private static final String[] WIDE_STARTS = {
    "62f1", "6261", "62f2", "6282", "62f3", "62f5", "c5"
  };

  private final Random random;
  private final boolean isWide;
  private final ByteBuffer out = ByteBuffer.allocate(2 * CODE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private final InstructionInfoFactory infos = new InstructionInfoFactory();
  private final Encoder encoder = new Encoder(64, out::put);

  private RandomCode(long seed, boolean isWide) {
    this.isWide = isWide;
    random = new Random(seed);
  }

  /** Wide code has AVX-512 too. */
  static byte[] of(long seed, boolean isWide) {
    RandomCode code = new RandomCode(seed, isWide);
    for (int routine = 0; routine < ROUTINES; routine++) {
      code.out.position(routine * ROUTINE_BYTES);
      while (code.out.position() % ROUTINE_BYTES < ROUTINE_BYTES / 2) {
        code.addPiece();
      }
      code.add("c3");
    }
    return code.out.array();
  }

  private void add(String hex) {
    out.put(HexFormat.of().parseHex(hex));
  }

  /** Some instructions, after a short jump whose distance is theirs. */
  private void addJumpedOver(String jump, String end) {
    add(jump + "00");
    int start = out.position();
    addSome(4, Register.NONE);
    add(end);
    out.put(start - 1, (byte) (out.position() - start));
  }

  private void addPiece() {
    switch (random.nextInt(10)) {
      case 0 -> addJumpedOver(Integer.toHexString(0x70 + random.nextInt(16)), "");
      case 1 -> addJumpedOver("e" + random.nextInt(4), ""); // The LOOPs and JRCXZ.
      case 2 -> { // mov $n, %r14d; ...; dec %r14d; jnz
        add("41be");
        int start = out.putInt(1 + random.nextInt(100)).position();
        addSome(7, Register.R14);
        add("41ffce75");
        out.put((byte) (start - out.position() - 1));
      }
      case 3 -> { // A routine, and a call of it: direct, or through R14.
        int start = out.position() + 2;
        addJumpedOver("eb", "c3");
        boolean direct = random.nextBoolean();
        add(direct ? "e8" : "4c8d35");
        out.putInt(start - out.position() - Integer.BYTES);
        add(direct ? "" : "41ffd6");
      }
      case 4 -> add("4c8d350300000041ffe6"); // lea 3(%rip), %r14; jmp *%r14
      case 5 -> { // lea -999(%r15), %rsi; mov %r15, %rdi; mov $n, %ecx; a string, perhaps backwards
        add("498db719fcffff4c89ffb9");
        out.putInt(random.nextInt(200));
        add(random.nextInt(4) == 0 ? "fd" : "");
        add(new String[] {"f3a4", "f348a5", "f3aa", "f366ab", "f3a6", "f2ae"}[random.nextInt(6)]);
        add("fc");
      }
      case 6 -> { // vpsrad $24, %ymm1, %ymm1; vpgatherdd %ymm2, (%r15,%ymm1,4), %ymm0
        add("c5f572e118");
        out.put(CODE_BYTES + out.position(), (byte) 6);
        add("c4c26d90048f");
      }
      case 7 -> {
        if (isWide) { // vpsrad $24, %zmm17, %zmm17; a gather or scatter at (%r15,%zmm17,4){%k1}
          add("62b1754072e118");
          add(random.nextBoolean() ? "62d27d4190048f" : "62d27d41a0048f");
        }
      }
      default -> addSome(12, Register.NONE);
    }
  }

  private void addSome(int most, int kept) {
    for (int left = 1 + random.nextInt(most); left > 0; ) {
      byte[] bytes = new byte[15];
      random.nextBytes(bytes);
      String[] starts = isWide && random.nextInt(20) > 0 ? WIDE_STARTS : STARTS;
      byte[] start = HexFormat.of().parseHex(starts[random.nextInt(starts.length)]);
      System.arraycopy(start, 0, bytes, 0, start.length);
      Instruction instruction = new Decoder(64, bytes).decode();
      if (instruction.hasOpKind(OpKind.MEMORY)) {
        aim(instruction);
      }
      int at = out.position();
      if (isFit(instruction, kept)
          && encoder.tryEncode(instruction, CODE + at) instanceof Integer) {
        out.put(CODE_BYTES + at, (byte) (out.position() - at));
        left--;
      } else {
        out.position(at);
      }
    }
  }

  /** At the data, by R15 or by RIP; or now and then at nothing. */
  private void aim(Instruction instruction) {
    int way = random.nextInt(40);
    int distance = (random.nextInt(4096) - 2048) & (random.nextBoolean() ? -64 : -1);
    instruction.setMemoryBase(way == 0 ? Register.NONE : way < 12 ? Register.RIP : Register.R15);
    instruction.setMemoryIndex(Register.NONE);
    instruction.setMemoryIndexScale(1);
    instruction.setMemoryDisplSize(8);
    instruction.setMemoryDisplacement64(way == 0 ? 64 : way < 12 ? MIDDLE + distance : distance);
  }

  private boolean mayUse(int feature) {
    return FEATURES.contains(feature) || (isWide && WIDE_FEATURES.contains(feature));
  }

  private boolean isFit(Instruction instruction, int kept) {
    if (instruction.getFlowControl() != FlowControl.NEXT
        || instruction.isPrivileged()
        || instruction.isStringInstruction()
        || instruction.hasSegmentPrefix()
        || LEFT_OUT.contains(instruction.getMnemonic())
        || !Arrays.stream(instruction.getCpuidFeatures()).allMatch(this::mayUse)) {
      return false;
    }
    var info = infos.getInfo(instruction);
    for (UsedRegister used : info.getUsedRegisters()) {
      int full = Register.getFullRegister(used.getRegister());
      boolean isWritten = used.getAccess() != OpAccess.READ;
      if (full == Register.RSP
          || Register.isSegmentRegister(full)
          || Register.isMM(full)
          || (isWritten && (full == Register.R15 || full == kept))) {
        return false;
      }
    }
    return instruction.hasOpKind(OpKind.MEMORY) || !info.getUsedMemory().iterator().hasNext();
  }
}
