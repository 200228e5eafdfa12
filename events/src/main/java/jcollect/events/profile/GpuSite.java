package jcollect.events.profile;

import java.util.Locale;

/**
 * A kernel, a transfer, a call or a construct. What is unknown is empty text.
 *
 * @param place its routine, file and line
 * @param origin what caused it: the launching call, a directive, or the region that a log lists it
 *     under
 * @param device its number, or {@link #HOST}
 */
public record GpuSite(
    Kind kind, String name, Frame place, String origin, String device, String stream) {
  /** OpenACC's fallback where there is no device. */
  public static final String HOST = "host";

  public static final Frame NOWHERE = Frame.named("", "");

  /** PGPROF's categories, with transfers apart from kernels. */
  public enum Kind {
    KERNEL,
    TRANSFER,
    API,
    OPENACC,
    /** No work: the {@code time(us)} that a log states for a routine. */
    STATED,
    /** One that a later version recorded. */
    OTHER;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether it is the small kernel that finishes another's reduction. */
  public boolean isReduction() {
    return name.equals("reduction kernel")
        || name.contains("_gpu_red")
        || name.contains("_gpu__red");
  }

  public GpuSite at(Frame other) {
    return new GpuSite(kind, name, other, origin, device, stream);
  }
}
