package jcollect.readers.binary.unwind;

/** One frame's registers by their DWARF numbers, any of which may be unknown. */
public final class Registers {
  static final int COUNT = 33;
  static final int ARM_FP = 29;
  static final int ARM_LR = 30;

  public final boolean arm;
  final int sp;
  final int pc;
  private final long[] values = new long[COUNT];
  private long known;

  public Registers(boolean arm) {
    this.arm = arm;
    sp = arm ? 31 : 7;
    pc = arm ? 32 : 16;
  }

  public void clear() {
    known = 0;
  }

  /** {@link Memory#UNREADABLE} makes it unknown. */
  public void set(int register, long value) {
    values[register] = value;
    known = value == Memory.UNREADABLE ? known & ~(1L << register) : known | (1L << register);
  }

  public void setPosition(long programCounter, long stackPointer) {
    set(pc, programCounter);
    set(sp, stackPointer);
  }

  public long stackPointer() {
    return get(sp);
  }

  long get(long register) {
    return register >= 0 && register < COUNT && (known >>> register & 1) != 0
        ? values[(int) register]
        : Memory.UNREADABLE;
  }

  void copyFrom(Registers other) {
    System.arraycopy(other.values, 0, values, 0, COUNT);
    known = other.known;
  }
}
