package jcollect.events.text;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongUnaryOperator;
import java.util.zip.GZIPInputStream;

/** Unpacks every member of a gzipped file or pipe, as long as it stays within a limit. */
public final class GzipStream extends GZIPInputStream {
  /** The first two bytes, a character for each. */
  public static final String MAGIC = "\037\213";

  private final LongUnaryOperator limit;
  private long packedBytes;
  private long plainBytes;

  /** The stream has grown beyond its limit. */
  public static final class TooLarge extends IOException {
    private static final long serialVersionUID = 1;
  }

  /** Takes the most bytes that a number of packed bytes may grow to. */
  public GzipStream(InputStream in, LongUnaryOperator limit) throws IOException {
    super(
        new FilterInputStream(in) {
          /** The JDK looks for a further member only if this is positive; asking a pipe throws. */
          @Override
          public int available() {
            return 1;
          }
        },
        1 << 16);
    this.limit = limit;
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    packedBytes += len;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    long before = plainBytes; // At a member's end the JDK calls this again, for the same bytes.
    int count = super.read(bytes, offset, length);
    plainBytes = before + Math.max(count, 0);
    if (plainBytes > limit.applyAsLong(packedBytes)) {
      throw new TooLarge();
    }
    return count;
  }
}
