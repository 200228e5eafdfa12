package jcollect.readers.imports.table;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumeralsTest {
  private static double real(Numerals numerals, String text) {
    return numerals.real(Figures.bytes(text), 0, text.length());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "1,234,567.5|1234567.5",
        "1.234.567,5|1234567.5",
        "1 234,5|1234.5",
        "12,34,567|1234567",
        "1'234|1234",
        "0,125|0.125",
        "1234.567|1234.567",
        "1.5e+03|1500",
        "-2|-2",
        "1,40.5.2|NaN",
        "1..2|NaN",
        "12,3456,789|NaN",
        "1.|NaN",
        "1e|NaN",
        "n/a|NaN",
        "1 2|NaN"
      })
  void aNumberThatShowsItsLocale(String text, double value) {
    assertEquals(value, real(new Numerals(), text));
  }

  @Test
  void anEarlierNumberOrTheColumnSettlesTheRest() {
    Numerals numerals = new Numerals();
    assertEquals(1.234, real(numerals, "1.234"));
    assertEquals(1234, numerals.whole(Figures.bytes("1.234"), 0, 5));
    assertEquals(46.3, real(numerals, "46,3"));
    assertEquals(1234, real(numerals, "1.234"));
  }
}
