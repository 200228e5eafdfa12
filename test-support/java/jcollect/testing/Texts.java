package jcollect.testing;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

/** Assertions on messages, which hold wherever the lines happen to wrap. */
public final class Texts {
  private Texts() {}

  public static void assertContains(String text, String... parts) {
    for (String part : parts) {
      assertTrue(flat(text).contains(flat(part)), () -> "no '" + part + "' in:\n" + text);
    }
  }

  public static void assertLacks(String text, String... parts) {
    for (String part : parts) {
      assertFalse(flat(text).contains(flat(part)), () -> "'" + part + "' in:\n" + text);
    }
  }

  private static String flat(String text) {
    return text.replaceAll("\\s+", " ");
  }
}
