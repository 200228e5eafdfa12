package jcollect.events.profile;

import java.util.Locale;
import java.util.Optional;

/**
 * What many spans are instances of: a routine, a region, an MPI call from one line, a kernel on one
 * stream. What is unknown, or means nothing for its kind, is empty text.
 *
 * @param place its routine, file and line, where those came as text
 * @param location a region's body or a calling instruction, in {@link Profile#locations}; or -1
 * @param index a number whose meaning its kind gives, or 0
 * @param origin what caused a GPU's work: the launching call, a directive, or the region that a log
 *     lists it under
 * @param device a GPU's number, or {@link #HOST}
 */
public record SpanSite(
    Kind kind,
    String name,
    Frame place,
    String module,
    int location,
    int index,
    String origin,
    String device,
    String stream) {
  /** The device of OpenACC's fallback, where there is no GPU. */
  public static final String HOST = "host";

  public static final SpanSite PAUSED = named(Kind.PAUSE, "[paused]");

  /** The views that show a kind. */
  public enum Family {
    /** Stretches of a program's threads, which {@code jprof elapsed} shows. */
    PROGRAM,
    /** What places samples and the timeline in OpenMP's regions and MPI's calls. */
    RUNTIME_MARK,
    /** The totals of OpenMP and MPI. Under the simulator their times say nothing of a program. */
    RUNTIME,
    GPU
  }

  /** What is timed. Profiles store the names, so a name never changes. */
  public enum Kind {
    ROUTINE(Family.PROGRAM),
    REGION(Family.PROGRAM),
    FRAME(Family.PROGRAM),
    TASK(Family.PROGRAM),
    PAUSE(Family.PROGRAM),
    /** On the timeline, the module of these two names the device and the stream. */
    KERNEL(Family.GPU),
    TRANSFER(Family.GPU),
    /** A call to CUDA. */
    API(Family.GPU),
    OPENACC(Family.GPU),
    /** No work: the {@code time(us)} that a log states for a routine. */
    STATED(Family.GPU),
    /** A thread's work in an OpenMP region, from one barrier to the next. */
    PARALLEL(Family.RUNTIME_MARK),
    MPI(Family.RUNTIME_MARK),
    /**
     * A wait for a lock or for tasks, within a stretch of {@link #PARALLEL}, whose names it has.
     */
    WAITING(Family.RUNTIME_MARK),
    /** The OpenMP runtime of that name. Its time is the life of the process. */
    RUNTIME(Family.RUNTIME),
    /** A region's instances with {@code index} threads, as the thread that opened them saw them. */
    TEAM(Family.RUNTIME),
    /**
     * Thread {@code index} of a region's teams, with its time in each state. What is left of those
     * teams' time was spent at barriers.
     */
    MEMBER(Family.RUNTIME),
    /** Waits for what is named, at one place in a region. */
    WAIT(Family.RUNTIME),
    /** Rank {@code index}. Its time is from MPI_Init to MPI_Finalize. */
    RANK(Family.RUNTIME),
    /** The named MPI call, from one place. */
    CALL(Family.RUNTIME),
    /** Messages whose size has {@code index} bits. */
    SIZE(Family.RUNTIME),
    /** Messages to rank {@code index}. Its time is that of sends to it and receives from it. */
    PEER(Family.RUNTIME),
    /** The time in which at least one of a rank's threads was in a call, after MPI_Init. */
    IN_MPI(Family.RUNTIME),
    /** One that a later version recorded. */
    OTHER(Family.PROGRAM);

    private final Family family;

    Kind(Family family) {
      this.family = family;
    }

    public Family family() {
      return family;
    }

    /** The kind of mark that a number of totals.h stands for. */
    public static Optional<Kind> ofMark(int number) {
      return switch (number) {
        case 32 -> Optional.of(PARALLEL);
        case 33 -> Optional.of(MPI);
        case 34 -> Optional.of(WAITING);
        default -> Optional.empty();
      };
    }

    public boolean isOnDevice() {
      return this == KERNEL || this == TRANSFER;
    }

    /** Whether its sites have the names of an OpenMP region, and the location of its body. */
    public boolean isOfRegion() {
      return this == TEAM || this == MEMBER;
    }

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One that is known by its names. The full name tells routines of one name apart. */
  public SpanSite(Kind kind, String name, String fullName, String file, String module) {
    this(kind, name, new Frame(name, fullName, file, file, 0, 0), module, -1, 0, "", "", "");
  }

  public static SpanSite named(Kind kind, String name) {
    return new SpanSite(kind, name, name, "", "");
  }

  public static SpanSite onGpu(
      Kind kind, String name, Frame place, String origin, String device, String stream) {
    return new SpanSite(kind, name, place, "", -1, 0, origin, device, stream);
  }

  public String fullName() {
    return place.fullName();
  }

  public String file() {
    return place.file();
  }

  /** Its names, as a routine has them. */
  public Frame frame() {
    return Frame.named(name, fullName());
  }

  /** One of another kind that has its names, as a team has those of its region. */
  public SpanSite as(Kind other) {
    return new SpanSite(other, name, fullName(), file(), module);
  }

  public SpanSite at(Frame other) {
    return new SpanSite(kind, name, other, module, location, index, origin, device, stream);
  }

  public SpanSite at(int otherLocation, int otherIndex) {
    return new SpanSite(
        kind, name, place, module, otherLocation, otherIndex, origin, device, stream);
  }

  /** Whether it is the small kernel that finishes another's reduction. */
  public boolean isReduction() {
    return name.equals("reduction kernel")
        || name.contains("_gpu_red")
        || name.contains("_gpu__red");
  }
}
