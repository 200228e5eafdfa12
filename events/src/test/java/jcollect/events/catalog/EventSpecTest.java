package jcollect.events.catalog;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Optional;
import jcollect.events.base.UserError;
import jcollect.events.profile.Scope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventSpecTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "LLC_MISSES|LLC_MISSES|0|0|",
        "llc_misses:10k|llc_misses|10000|0|",
        "L2_MISSES:5000:0x27:1:0|L2_MISSES|5000|39|KERNEL",
        "X:1:0:1|X|1|0|BOTH",
        "X::0x41|X|0|65|",
        "cache-misses:U|cache-misses|0|0|USER",
        "cycles:ppk|cycles|0|0|KERNEL",
        "r412e:100:uk|r412e|100|0|BOTH",
        "skx::FP_ARITH:128B_PACKED_DOUBLE:7|skx::FP_ARITH:128B_PACKED_DOUBLE|7|0|",
        "cpu/event=0x2e,period=9/k|cpu/event=0x2e,period=9/|9|0|KERNEL",
        "cpu/event=1/:20|cpu/event=1/|20|0|"
      })
  void everySpellingIsRead(String text, String name, long period, int mask, Scope scope) {
    EventSpec spec = EventSpec.parse(text);
    assertEquals(
        List.of(name, period, mask, Optional.ofNullable(scope)),
        List.of(spec.name(), spec.period(), spec.unitMask(), spec.scope()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "X:0|period is 0",
        "cpu/event=1,period=0/|period is 0",
        "X:-5|not a whole number",
        "X:1.5|not a whole number",
        "X:1:0x100|over 0xff",
        "X:1:0:0:0|neither",
        "X:1:0:2|not 0 or 1",
        "X:1:0:1:1:1|too many",
        "cpu/event=1|two slashes",
        ":5|names no event",
        "X:99999999999G|too large"
      })
  void faultsAreNamed(String text, String said) {
    assertContains(assertThrows(UserError.class, () -> EventSpec.parse(text)).observed(), said);
  }

  @Test
  void commasInsideTermsDoNotSplitAList() {
    assertEquals(List.of("a", "cpu/x=1,y=2/u", "b"), EventSpec.splitList("a,cpu/x=1,y=2/u,b"));
  }
}
