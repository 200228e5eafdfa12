package jcollect.events.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Brings text into UTF-8, so that readers of large files can work on bytes. */
public final class Utf8 {
  private Utf8() {}

  /**
   * The text without its byte-order mark, recoded if that says UTF-16. Other bytes pass unchanged,
   * valid or not, since the names of files in a log must keep theirs.
   */
  public static InputStream of(InputStream in) throws IOException {
    return of(in, UTF_8);
  }

  /** Takes the encoding of a text that has no mark. */
  static InputStream of(InputStream in, Charset unmarked) throws IOException {
    BOMInputStream text =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : unmarked;
    return charset.equals(UTF_8)
        ? text
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(text, charset))
            .setCharset(UTF_8)
            .get();
  }
}
