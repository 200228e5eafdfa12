package jcollect.events.profile;

import java.util.Locale;
import java.util.Optional;

/**
 * What many spans are instances of. What is unknown is empty text.
 *
 * @param fullName what tells routines of one name apart, as in {@link Frame}
 */
public record SpanSite(Kind kind, String name, String fullName, String file, String module) {
  public static final SpanSite PAUSED = named(Kind.PAUSE, "[paused]");

  /** Where the spans come from. */
  public enum Kind {
    ROUTINE,
    REGION,
    FRAME,
    TASK,
    PAUSE,
    /** For these two, the module names the device and the stream. */
    KERNEL,
    TRANSFER,
    /** A thread's work in an OpenMP region, from one barrier to the next. */
    PARALLEL,
    MPI,
    /** One that a later version recorded. */
    OTHER;

    /** Whether it is one thread's alone, and has its totals in {@link Account}s. */
    public boolean isOfRuntime() {
      return this == PARALLEL || this == MPI;
    }

    /** The kind that a number of ledger.h stands for. */
    public static Optional<Kind> ofMark(int number) {
      return Optional.ofNullable(number == 32 ? PARALLEL : number == 33 ? MPI : null);
    }

    public boolean isOnDevice() {
      return this == KERNEL || this == TRANSFER;
    }

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static SpanSite named(Kind kind, String name) {
    return new SpanSite(kind, name, name, "", "");
  }

  /** Its names, as a routine has them. */
  public Frame frame() {
    return Frame.named(name, fullName);
  }
}
