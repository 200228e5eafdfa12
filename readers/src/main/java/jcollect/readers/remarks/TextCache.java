package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;
import jcollect.events.base.OsText;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what was made of recent texts, in bounded memory, so that a repeat is neither decoded
 * nor stored again. A text must come twice in a row at its slot to evict another: most of a large
 * log's texts never come again, and keeping them only burdens the garbage collector.
 */
final class TextCache<V> {
  /** Longer texts are cut. */
  static final int MAX_TEXT_BYTES = 16 << 10;

  private static final int SLOT_BITS = 11;
  private static final int MAX_KEPT_BYTES = 600;

  /** Makes a value from some bytes. */
  interface Maker<V> {
    V make(byte[] bytes, int from, int to);
  }

  private final Maker<V> maker;
  private final CRC32C checksum = new CRC32C();
  private final int[] hashes = new int[1 << SLOT_BITS];
  private final int[] lastMisses = new int[1 << SLOT_BITS];
  private final byte[][] keys = new byte[1 << SLOT_BITS][];
  private final List<@Nullable V> values =
      new ArrayList<>(Collections.nCopies(1 << SLOT_BITS, null));

  TextCache(Maker<V> maker) {
    this.maker = maker;
  }

  static TextCache<String> of(UnaryOperator<String> function) {
    return new TextCache<>(
        (bytes, from, to) -> function.apply(OsText.decode(bytes, from, to - from)));
  }

  V get(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (!text.equals(new String(bytes, UTF_8))) {
      bytes = OsText.encode(text);
    }
    return get(bytes, 0, bytes.length);
  }

  V get(byte[] bytes, int from, int to) {
    if (to - from > MAX_TEXT_BYTES) {
      byte[] cut = Arrays.copyOfRange(bytes, from, from + MAX_TEXT_BYTES);
      Arrays.fill(cut, cut.length - "...".length(), cut.length, (byte) '.');
      return maker.make(cut, 0, cut.length);
    }
    checksum.reset(); // The processor computes this one, several times faster than a loop of ours.
    checksum.update(bytes, from, to - from);
    int hash = (int) checksum.getValue();
    int slot = hash >>> (Integer.SIZE - SLOT_BITS);
    byte[] key = keys[slot];
    if (key != null && hashes[slot] == hash && Arrays.equals(key, 0, key.length, bytes, from, to)) {
      return requireNonNull(values.get(slot));
    }
    V value = maker.make(bytes, from, to);
    if ((key == null || lastMisses[slot] == hash) && to - from <= MAX_KEPT_BYTES) {
      keys[slot] = Arrays.copyOfRange(bytes, from, to);
      hashes[slot] = hash;
      values.set(slot, value);
    }
    lastMisses[slot] = hash;
    return value;
  }
}
