package jcollect.readers.binary.unwind;

/** The memory of the thread that is being unwound. */
public interface Memory {
  /** No address, and no likely content of a register that unwinding needs. */
  long UNREADABLE = 0x8bad_f00d_8bad_f00dL;

  long word(long address);

  /** A word that an expression leads to, which need not be on the stack. */
  long constant(long address);

  /** Whether that word is read some time after the registers were, and so may have changed. */
  boolean isLate(long address);
}
