package jcollect.events.profile;

import java.util.Locale;

/**
 * One thing that a compiler said of the code. What is unknown is empty text, or 0.
 *
 * @param file as the compiler spelt it, until it is matched to a sampled file
 * @param line of the loop or statement that it concerns, in that file
 * @param routine as the source spells it, without parameters
 * @param compiler {@code gcc}, {@code clang}, {@code intel}, {@code pgi} or {@code nvidia}
 * @param gist its meaning, in terms that are the same for every compiler
 * @param text the compiler's own words
 * @param symbol the function that the compiler was working on, as the linker spells it
 */
public record Remark(
    String file,
    int line,
    int column,
    String routine,
    String compiler,
    Kind kind,
    Topic topic,
    Subject subject,
    Gist gist,
    String text,
    String symbol) {

  /** Whether the compiler made an optimisation, failed to, or only comments. */
  public enum Kind {
    DONE,
    MISSED,
    NOTE;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The optimisation, in the order in which a digest tells them. */
  public enum Topic {
    VECTORISATION,
    PARALLELISATION,
    ACCELERATOR,
    TILING,
    INTERCHANGE,
    UNROLLING,
    PREFETCH,
    INLINING,
    INTENSITY,
    OTHER;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What it is said of. */
  public enum Subject {
    /** The innermost loop at its position, or the statement there if there is no loop. */
    LOOP,
    /** A loop that holds others. Its position may be that of a statement deep inside. */
    OUTER_LOOP,
    /** What is left over from a vectorised or unrolled loop: a peel, remainder or epilogue. */
    REMAINDER,
    /** One call or statement. */
    STATEMENT,
    /** The routine as a whole. */
    ROUTINE
  }

  public Remark {
    if (line < 0 || column < 0) {
      throw new IllegalArgumentException("negative position " + line + ":" + column);
    }
  }

  /**
   * Whether it is of PGI's or NVIDIA's compilers, which say little, and all of it worth reading.
   */
  public boolean isMinfo() {
    return compiler.equals("pgi") || compiler.equals("nvidia");
  }

  /** The same remark, with its file and routine under other names. */
  public Remark in(String newFile, String newRoutine) {
    return new Remark(
        newFile, line, column, newRoutine, compiler, kind, topic, subject, gist, text, symbol);
  }

  /** The same words, known to be of what a loop left over, and so to decide nothing. */
  public Remark ofRemainder() {
    return new Remark(
        file,
        line,
        column,
        routine,
        compiler,
        kind,
        topic,
        Subject.REMAINDER,
        Gist.NONE,
        text,
        symbol);
  }

  /** The same remark, at a call that stands for its loop. */
  public Remark at(Frame call) {
    return new Remark(
        call.file(),
        call.line(),
        0,
        call.routine(),
        compiler,
        kind,
        topic,
        subject,
        gist,
        text,
        symbol);
  }
}
