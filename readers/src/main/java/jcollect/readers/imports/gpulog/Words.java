package jcollect.readers.imports.gpulog;

import java.nio.charset.StandardCharsets;

/**
 * Finds any of a few ASCII words, in either case and in one pass, by Baeza-Yates and Gonnet's
 * shift-and: each bit of the state stands for a letter, and is set while the text fits its word up
 * to there.
 */
final class Words {
  private final long[] places = new long[256];
  private long firsts;
  private long lasts;

  Words(String... words) {
    int bit = 0;
    for (String word : words) {
      firsts |= 1L << bit;
      for (int at = 0; at < word.length(); at++) {
        places[Character.toUpperCase(word.charAt(at))] |= 1L << bit;
        places[Character.toLowerCase(word.charAt(at))] |= 1L << bit++;
      }
      lasts |= 1L << (bit - 1);
    }
    if (bit > Long.SIZE) {
      throw new IllegalArgumentException(bit + " letters are too many");
    }
  }

  boolean anyIn(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
    return anyIn(bytes, bytes.length);
  }

  boolean anyIn(byte[] bytes, int length) {
    long[] table = places;
    long starts = firsts;
    long state = 0;
    long seen = 0;
    for (int at = 0; at < length; at++) {
      state = (state << 1 | starts) & table[bytes[at] & 0xff];
      seen |= state;
    }
    return (seen & lasts) != 0;
  }
}
