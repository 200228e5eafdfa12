package jcollect.readers.imports.table;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds any of a few ASCII words, in either case and in one pass, by Baeza-Yates and Gonnet's
 * shift-and: each bit of the state stands for a letter, and is set while the text fits its word up
 * to there. The state is two longs, and a word lies within one of them.
 */
public final class Words {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int OVERLAP_BYTES = 32;

  /** For each byte, its places in the first long and in the second. */
  private final long[] places = new long[2 * 256];

  private final long[] firsts = new long[2];
  private final long[] lasts = new long[2];

  private final List<String> words;

  public Words(String... words) {
    this.words = List.of(words);
    int[] used = new int[2];
    for (String word : words) {
      int half = used[0] + word.length() <= Long.SIZE ? 0 : 1;
      firsts[half] |= 1L << used[half];
      for (int at = 0; at < word.length(); at++) {
        places[2 * Character.toUpperCase(word.charAt(at)) + half] |= 1L << used[half];
        places[2 * Character.toLowerCase(word.charAt(at)) + half] |= 1L << used[half]++;
      }
      lasts[half] |= 1L << (used[half] - 1);
    }
    if (used[1] > Long.SIZE) {
      throw new IllegalArgumentException("the words have too many letters");
    }
  }

  /** Finds either's words, still in one pass. */
  public Words or(Words other) {
    return new Words(Stream.concat(words.stream(), other.words.stream()).toArray(String[]::new));
  }

  public boolean anyIn(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
    return anyIn(bytes, 0, bytes.length);
  }

  /** Reads as far as the first that is found. */
  public boolean anyIn(InputStream in) throws IOException {
    byte[] block = new byte[BLOCK_BYTES];
    for (int count;
        (count = in.readNBytes(block, OVERLAP_BYTES, BLOCK_BYTES - OVERLAP_BYTES)) > 0; ) {
      if (anyIn(block, 0, OVERLAP_BYTES + count)) {
        return true;
      }
      System.arraycopy(block, count, block, 0, OVERLAP_BYTES);
    }
    return false;
  }

  public boolean anyIn(byte[] bytes, int from, int to) {
    long[] table = places;
    long lowStarts = firsts[0];
    long highStarts = firsts[1];
    long low = 0;
    long high = 0;
    long lowSeen = 0;
    long highSeen = 0;
    for (int at = from; at < to; at++) {
      int place = (bytes[at] & 0xff) << 1;
      low = (low << 1 | lowStarts) & table[place];
      high = (high << 1 | highStarts) & table[place + 1];
      lowSeen |= low;
      highSeen |= high;
    }
    return ((lowSeen & lasts[0]) | (highSeen & lasts[1])) != 0;
  }
}
