package jcollect.events.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** How totals hold their amounts and add up. */
class SpanTotalTest {
  private static final SpanSite SITE = SpanSite.named(SpanSite.Kind.REGION, "r");
  private static final SpanTotal EMPTY = SpanTotal.of(SITE, 0);
  private static final List<Amount> AMOUNTS = List.of(Amount.values());

  private static SpanTotal any(Random random) {
    SpanTotal total = EMPTY;
    for (Amount amount : AMOUNTS) {
      total = random.nextBoolean() ? total : total.with(amount, random.nextInt(4));
    }
    return total;
  }

  @Test
  void eachAmountHasABitOfItsOwn() {
    assertTrue(AMOUNTS.size() <= Long.SIZE);
  }

  @Property(tries = 100)
  void anAmountIsWhatItWasLastSetTo(@ForAll long seed) {
    Random random = new Random(seed);
    Map<Amount, Long> set = new EnumMap<>(Amount.class);
    SpanTotal total = EMPTY;
    for (int step = 0; step < 100; step++) {
      Amount amount = AMOUNTS.get(random.nextInt(AMOUNTS.size()));
      set.put(amount, random.nextInt(4) - 1L);
      total = total.with(amount, set.get(amount));
    }
    for (Amount amount : AMOUNTS) {
      assertEquals(set.getOrDefault(amount, amount.absent()), total.get(amount), amount.name());
    }
  }

  @Property(tries = 100)
  void theOrderOfAddingDoesNotMatter(@ForAll long seed) {
    Random random = new Random(seed);
    SpanTotal a = any(random);
    SpanTotal b = any(random);
    SpanTotal c = any(random);
    assertEquals(a.plus(b), b.plus(a));
    assertEquals(a.plus(b).plus(c), a.plus(b.plus(c)));
  }

  @Property(tries = 100)
  void spansAddUpToTheirStatistics(@ForAll long seed) {
    Random random = new Random(seed);
    long[] lengths = random.longs(1 + random.nextInt(20), 1, 1000).toArray();
    SpanTotal total = SpanTotal.of(SITE, 0, SpanTimes.NONE, new SpanTimes(0, 0, 0));
    long now = -50;
    for (long length : lengths) {
      total = total.plus(SpanTotal.ofSpan(SITE, 0, now, now + length));
      now += length;
    }
    var truth = LongStream.of(lengths).summaryStatistics();
    assertEquals(truth.getCount(), total.count());
    assertEquals(new SpanTimes(truth.getSum(), truth.getMin(), truth.getMax()), total.host());
    assertEquals(-50, total.get(Amount.FIRST_START));
  }

  @Test
  void aSumWithAnUnknownPartOrBeyond63BitsIsUnknown() {
    SpanTotal large = EMPTY.with(Amount.BYTES, Long.MAX_VALUE);
    assertEquals(SpanTotal.UNKNOWN, large.plus(EMPTY).get(Amount.BYTES));
    assertEquals(SpanTotal.UNKNOWN, large.plus(large).get(Amount.BYTES));
  }

  @Test
  void shapesAddUpToTheirRangeUnlessOneIsUnknown() {
    SpanTotal narrow = EMPTY.withShapes(LaunchShape.of(1, 8, 1), LaunchShape.of(128, 1, 1));
    SpanTotal wide = EMPTY.withShapes(LaunchShape.of(64, 8, 1), LaunchShape.NONE);
    assertEquals("1-64x8", narrow.plus(wide).grid().text());
    assertEquals(narrow.grid().plus(wide.grid()), narrow.plus(wide).grid());
    assertEquals(LaunchShape.NONE, narrow.plus(wide).block());
  }
}
