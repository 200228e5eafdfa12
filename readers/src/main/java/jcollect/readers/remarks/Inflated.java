package jcollect.readers.remarks;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** A gzipped stream that may not expand beyond all reason. */
final class Inflated extends GZIPInputStream {
  static final String TOO_MUCH = "it inflates to more than 64 MB and 500 times its size";

  private long packedBytes;
  private long plainBytes;

  Inflated(InputStream in) throws IOException {
    super(in, 1 << 16);
  }

  /** The most that so many bytes may inflate to. */
  static long limit(long packedBytes) {
    return Math.max(64L << 20, 500 * packedBytes);
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    packedBytes += len;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count = super.read(bytes, offset, length);
    plainBytes += Math.max(count, 0);
    if (plainBytes > limit(packedBytes)) {
      throw new IOException(TOO_MUCH);
    }
    return count;
  }
}
