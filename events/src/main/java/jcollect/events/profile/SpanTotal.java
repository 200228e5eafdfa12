package jcollect.events.profile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The spans of one site in one context, summed: a row of the one table of timed things. Its figures
 * are {@link Amount}s, of which each kind of site uses a few. It is immutable, and several totals
 * for one site and context add up.
 */
public final class SpanTotal {
  public static final long UNKNOWN = -1;

  private static final Amount[] ALL = Amount.values();
  private static final long[] NO_VALUES = {};
  private static final List<Amount> TIMES =
      List.of(
          Amount.COUNT,
          Amount.SUM,
          Amount.MIN,
          Amount.MAX,
          Amount.DEVICE_SUM,
          Amount.DEVICE_MIN,
          Amount.DEVICE_MAX);
  private static final List<Amount> ONE_SPAN =
      List.of(
          Amount.COUNT,
          Amount.SUM,
          Amount.MIN,
          Amount.MAX,
          Amount.INSIDE,
          Amount.FIRST_START,
          Amount.LAST_END,
          Amount.SUM_OF_STARTS,
          Amount.SUM_OF_ENDS);

  private final SpanSite site;
  private final int context;

  /** Bit n is set if amount n differs from its absent value. Those values follow, in order. */
  private final long given;

  private final long[] values;

  private SpanTotal(SpanSite site, int context, long given, long[] values) {
    this.site = site;
    this.context = context;
    this.given = given;
    this.values = values;
  }

  /** A total that has no amounts yet. */
  public static SpanTotal of(SpanSite site, int context) {
    return new SpanTotal(site, context, 0, NO_VALUES);
  }

  /** A GPU's calls and times, in context 0. */
  public static SpanTotal of(SpanSite site, long count, SpanTimes device, SpanTimes host) {
    return of(site, 0)
        .with(
            TIMES,
            count,
            host.sum(),
            host.min(),
            host.max(),
            device.sum(),
            device.min(),
            device.max());
  }

  /** The total of one span, whose moments are nanoseconds from the start of the run. */
  public static SpanTotal ofSpan(SpanSite site, int context, long start, long end) {
    long length = end - start;
    return of(site, context)
        .with(ONE_SPAN, 1, length, length, length, length, start, end, start, end);
  }

  public SpanSite site() {
    return site;
  }

  /** The thread; for a GPU's work, the first thread of its process. */
  public int context() {
    return context;
  }

  public long get(Amount amount) {
    long bit = bit(amount);
    return (given & bit) == 0 ? amount.absent() : values[place(given, bit)];
  }

  /** The amounts that differ from their absent values. */
  public List<Amount> amounts() {
    List<Amount> amounts = new ArrayList<>(values.length);
    for (long rest = given; rest != 0; rest &= rest - 1) {
      amounts.add(ALL[Long.numberOfTrailingZeros(rest)]);
    }
    return amounts;
  }

  public long count() {
    return get(Amount.COUNT);
  }

  public long sum() {
    return get(Amount.SUM);
  }

  public SpanTimes host() {
    return new SpanTimes(sum(), get(Amount.MIN), get(Amount.MAX));
  }

  public SpanTimes device() {
    return new SpanTimes(get(Amount.DEVICE_SUM), get(Amount.DEVICE_MIN), get(Amount.DEVICE_MAX));
  }

  /** The device's times where those are known, and else the host's. */
  public SpanTimes times() {
    return device().isKnown() ? device() : host();
  }

  public LaunchShape grid() {
    return LaunchShape.in(this, LaunchShape.GRID);
  }

  public LaunchShape block() {
    return LaunchShape.in(this, LaunchShape.BLOCK);
  }

  public SpanTotal withShapes(LaunchShape grid, LaunchShape block) {
    return with(LaunchShape.GRID, grid.amounts()).with(LaunchShape.BLOCK, block.amounts());
  }

  public SpanTotal with(Amount amount, long value) {
    return with(List.of(amount), value);
  }

  /** Sets each amount to the value in its place. Further values are ignored. */
  public SpanTotal with(List<Amount> amounts, long... newValues) {
    long bits = given;
    for (int i = 0; i < amounts.size(); i++) {
      Amount amount = amounts.get(i);
      boolean absent = amount.checked(newValues[i]) == amount.absent();
      bits = absent ? bits & ~bit(amount) : bits | bit(amount);
    }
    long[] all = new long[Long.bitCount(bits)];
    for (long kept = given & bits; kept != 0; kept &= kept - 1) {
      long bit = Long.lowestOneBit(kept);
      all[place(bits, bit)] = values[place(given, bit)];
    }
    for (int i = 0; i < amounts.size(); i++) {
      Amount amount = amounts.get(i);
      if ((bits & bit(amount)) != 0) {
        all[place(bits, bit(amount))] = amount.checked(newValues[i]);
      }
    }
    return new SpanTotal(site, context, bits, all);
  }

  /** Both together, under this one's site and context. */
  public SpanTotal plus(SpanTotal other) {
    long count = count();
    long otherCount = other.count();
    long[] sums = new long[Long.bitCount(given | other.given)];
    long bits = 0;
    int size = 0;
    for (long rest = given | other.given; rest != 0; rest &= rest - 1) {
      Amount amount = ALL[Long.numberOfTrailingZeros(rest)];
      long sum = amount.combine(get(amount), count, other.get(amount), otherCount);
      if (sum != amount.absent()) {
        bits |= bit(amount);
        sums[size++] = sum;
      }
    }
    return new SpanTotal(
        site, context, bits, size < sums.length ? Arrays.copyOf(sums, size) : sums);
  }

  /** The same figures for another site and context. */
  public SpanTotal at(SpanSite otherSite, int otherContext) {
    return new SpanTotal(otherSite, otherContext, given, values);
  }

  @SuppressWarnings("EnumOrdinal") // The bits are never stored.
  private static long bit(Amount amount) {
    return 1L << amount.ordinal();
  }

  private static int place(long bits, long bit) {
    return Long.bitCount(bits & (bit - 1));
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof SpanTotal other
        && context == other.context
        && given == other.given
        && Arrays.equals(values, other.values)
        && site.equals(other.site);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * site.hashCode() + context) + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return site + " in context " + context + ": " + amounts() + " = " + Arrays.toString(values);
  }
}
