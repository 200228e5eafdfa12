package jcollect.events.profile;

/**
 * All the instances of one site in one process, summed. Rows for the same two add up. Times are
 * nanoseconds, and any number may be {@link #UNKNOWN}.
 *
 * @param context the process's first thread
 * @param device the time on the device
 * @param host the time as the host saw it; of a kernel, that is with its launch
 * @param self the host's time less that of the constructs within
 */
public record GpuTotal(
    GpuSite site,
    int context,
    long calls,
    Times device,
    Times host,
    long self,
    long bytes,
    Shape grid,
    Shape block) {
  public static final long UNKNOWN = -1;

  /** A sum, and the shortest and longest of what it adds up. */
  public record Times(long sum, long min, long max) {
    public static final Times NONE = new Times(UNKNOWN, UNKNOWN, UNKNOWN);

    public static Times ofSum(long sum) {
      return new Times(sum, UNKNOWN, UNKNOWN);
    }

    public boolean isKnown() {
      return sum >= 0;
    }

    public Times plus(Times other) {
      long least = Math.min(min, other.min);
      return new Times(add(sum, other.sum), least, least < 0 ? UNKNOWN : Math.max(max, other.max));
    }
  }

  /** The range of a grid's or a block's extent in each dimension; all 0 if unknown. */
  public record Shape(long minX, long maxX, long minY, long maxY, long minZ, long maxZ) {
    public static final Shape NONE = of(0, 0, 0);

    public static Shape of(long x, long y, long z) {
      return new Shape(x, x, y, y, z, z);
    }

    public boolean varies() {
      return minX != maxX || minY != maxY || minZ != maxZ;
    }

    public Shape plus(Shape other) {
      return maxX == 0 || other.maxX == 0
          ? NONE
          : new Shape(
              Math.min(minX, other.minX),
              Math.max(maxX, other.maxX),
              Math.min(minY, other.minY),
              Math.max(maxY, other.maxY),
              Math.min(minZ, other.minZ),
              Math.max(maxZ, other.maxZ));
    }

    /** As PGI's runtime writes it: {@code 128}, {@code 32x4094}, {@code 1-64x8}; or empty. */
    public String text() {
      return maxX == 0
          ? ""
          : range(minX, maxX)
              + (maxY > 1 || maxZ > 1 ? "x" + range(minY, maxY) : "")
              + (maxZ > 1 ? "x" + range(minZ, maxZ) : "");
    }

    private static String range(long min, long max) {
      return min == max ? Long.toString(min) : min + "-" + max;
    }
  }

  /** Calls and times, with nothing else known. */
  public static GpuTotal of(GpuSite site, long calls, Times device, Times host) {
    return new GpuTotal(site, 0, calls, device, host, UNKNOWN, UNKNOWN, Shape.NONE, Shape.NONE);
  }

  /** A sum of which a part is unknown is unknown, and so is one beyond 63 bits. */
  private static long add(long one, long other) {
    return (one | other | (one + other)) < 0 ? UNKNOWN : one + other;
  }

  /** Both together, under this one's site and context. */
  public GpuTotal plus(GpuTotal other) {
    return new GpuTotal(
        site,
        context,
        add(calls, other.calls),
        device.plus(other.device),
        host.plus(other.host),
        add(self, other.self),
        add(bytes, other.bytes),
        grid.plus(other.grid),
        block.plus(other.block));
  }

  /** The same figures, filed elsewhere. */
  public GpuTotal at(GpuSite otherSite, int otherContext) {
    return new GpuTotal(otherSite, otherContext, calls, device, host, self, bytes, grid, block);
  }

  /** The device's time where that is known, and else the host's. */
  public Times times() {
    return device.isKnown() ? device : host;
  }

  /** Of a kernel: its elapsed time less its device time, unless that says nothing. */
  public long launchOverhead() {
    return site.kind() == GpuSite.Kind.KERNEL && device.isKnown() && host.sum >= device.sum
        ? host.sum - device.sum
        : UNKNOWN;
  }
}
