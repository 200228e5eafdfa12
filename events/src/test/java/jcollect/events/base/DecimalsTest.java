package jcollect.events.base;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"2|2", "2.|2", "2.5|2.5", "2,5|2.5", ",25|0.25", "0,125|0.125", "1.500|1.5"})
  void eitherMarkIsTaken(String text, double value) {
    assertEquals(OptionalDouble.of(value), Decimals.parseUnambiguous(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "-1", "1e3", "NaN", "1d", "0x10", "1,000.5", "1 000"})
  void otherFormsAreNot(String text) {
    assertEquals(OptionalDouble.empty(), Decimals.parse(text));
  }

  @Test
  void commaThatMaySeparateThousandsIsTakenOnlyOnRequest() {
    assertEquals(OptionalDouble.empty(), Decimals.parseUnambiguous("1,500"));
    assertEquals(OptionalDouble.of(1.5), Decimals.parse("1,500"));
  }
}
