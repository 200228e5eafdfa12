package jcollect.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/**
 * A profile taken apart as docs/profile-format.md describes it, to be changed beneath its checksums
 * and compression.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each wraps a whole array.
final class ProfileBytes {
  private static final int HEADER_BYTES = 12;

  /** The first fields of rows: number, text, list, bytes, or a row: host, caches, one cache. */
  private static final String LAYOUTS =
      ";RUN =tlttnHltllCnt;H=tttttnnC;C=KKKKKKKK;K=tnnnt;MEAS=ttttttnnntt;METR=tttt;PROC=nt;MODS=tt"
          + ";STRS=t;data=nttt;SRCS=tt;TOTL=nt;site=ttttt;acct=ntnnnt;gput=ttttttnttt;sums=tt"
          + ";comp=tt;code=nnntb;DIAG=tt;rank=nnt;";

  private final byte[] header;
  private final List<Chunk> chunks = new ArrayList<>();

  /** A field is a Long, a String with a character for each byte, a row, or bytes of no meaning. */
  private record Row(List<Object> fields) {}

  private record Chunk(String tag, List<Row> rows) {}

  ProfileBytes(byte[] file) throws IOException {
    header = Arrays.copyOf(file, HEADER_BYTES);
    ByteBuffer in = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = HEADER_BYTES; at < file.length; at += 20 + in.getInt(at + 4)) {
      String tag = new String(file, at, 4, ISO_8859_1);
      Inflater inflater = new Inflater(true);
      ByteBuffer payload =
          ByteBuffer.wrap(
              new InflaterInputStream(
                      new ByteArrayInputStream(file, at + 20, in.getInt(at + 4)), inflater)
                  .readNBytes(in.getInt(at + 8)));
      inflater.end();
      List<Row> rows = new ArrayList<>();
      while (payload.hasRemaining()) {
        rows.add(row(tag, hasRows(tag) ? take(payload, (int) number(payload)) : payload));
      }
      chunks.add(new Chunk(tag, rows));
    }
  }

  private static boolean hasRows(String tag) {
    return !tag.equals("SAMP") && !tag.equals("ckpt");
  }

  List<String> tags() {
    return chunks.stream().map(Chunk::tag).toList();
  }

  private static Row row(String tag, ByteBuffer in) {
    int at = LAYOUTS.indexOf(";" + tag + "=") + tag.length() + 2;
    String layout =
        LAYOUTS.contains(";" + tag + "=") ? LAYOUTS.substring(at, LAYOUTS.indexOf(';', at)) : "";
    List<Object> fields = new ArrayList<>();
    for (int field = 0; in.hasRemaining(); field++) {
      char kind = field < layout.length() ? layout.charAt(field) : 'n';
      long value = number(in);
      fields.add(
          switch (kind) {
            case 'n', 'l' -> value;
            case 't' -> text(in, value);
            case 'b' -> take(in, (int) value);
            default -> row(String.valueOf(kind), take(in, (int) value));
          });
      for (long left = kind == 'l' ? value : 0; left > 0; left--) {
        fields.add(text(in, number(in)));
      }
    }
    return new Row(fields);
  }

  private static String text(ByteBuffer in, long length) {
    return ISO_8859_1.decode(take(in, (int) length)).toString();
  }

  private static ByteBuffer take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return ByteBuffer.wrap(bytes);
  }

  private static long number(ByteBuffer in) {
    long value = 0;
    for (int shift = 0, next = -1; next < 0; shift += 7) {
      next = in.get();
      value |= (next & 0x7fL) << shift;
    }
    return (value >>> 1) ^ -(value & 1);
  }

  /** Takes a function of a chunk's tag and a text. */
  void replaceTexts(BinaryOperator<String> change) {
    chunks.forEach(chunk -> chunk.rows().forEach(row -> replaceTexts(chunk.tag(), row, change)));
  }

  private static void replaceTexts(String tag, Row row, BinaryOperator<String> change) {
    row.fields()
        .replaceAll(field -> field instanceof String text ? change.apply(tag, text) : field);
    for (Object field : row.fields()) {
      if (field instanceof Row inner) {
        replaceTexts(tag, inner, change);
      }
    }
  }

  void mutate(Mutator random) {
    for (int left = random.changes(); left > 0; left--) {
      Chunk chunk = random.pick(chunks);
      List<Row> rows = chunk.rows();
      if (rows.isEmpty()) {
        continue;
      }
      switch (random.below(24)) {
        case 0 -> chunks.subList(1 + chunks.indexOf(chunk), chunks.size()).clear();
        case 1 -> chunks.add(random.below(chunks.size()), chunk);
        case 2 -> rows.clear();
        case 3 -> rows.remove(random.below(rows.size()));
        case 4 -> rows.add(random.pick(rows));
        case 5, 6, 7, 8 -> mutateColumn(rows, random);
        default -> mutate(random.pick(rows), random.pick(rows), random);
      }
    }
  }

  /** Most rows are cold, so only a change to them all is sure to be shown. */
  private static void mutateColumn(List<Row> rows, Mutator random) {
    List<Object> first = random.pick(rows).fields();
    int at = random.below(first.size());
    if (at < first.size() && first.get(at) instanceof Long old) {
      long value = random.number(old);
      for (Row row : rows) {
        if (at < row.fields().size() && row.fields().get(at) instanceof Long) {
          row.fields().set(at, value);
        }
      }
    }
  }

  private static void mutate(Row row, Row other, Mutator random) {
    List<Object> fields = row.fields();
    if (fields.isEmpty()) {
      return;
    }
    int at = random.below(fields.size());
    Object field = fields.get(at);
    if (field instanceof Row inner) {
      mutate(inner, inner, random);
    } else if (at < other.fields().size() && random.oneIn(4)) {
      fields.set(at, other.fields().get(at) instanceof Row ? field : other.fields().get(at));
    } else if (field instanceof String text) {
      byte[] bytes = random.oneIn(6) ? new byte[0] : random.text(text.getBytes(ISO_8859_1));
      fields.set(at, new String(bytes, ISO_8859_1));
    } else if (field instanceof ByteBuffer bytes) {
      fields.set(at, ByteBuffer.wrap(random.bytes(bytes.array())));
    } else {
      fields.set(at, random.number((Long) field));
    }
  }

  byte[] toFile() throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(header);
    for (Chunk chunk : chunks) {
      ByteArrayOutputStream payload = new ByteArrayOutputStream();
      for (Row row : chunk.rows()) {
        if (!hasRows(chunk.tag())) {
          payload.write(bytesOf(row));
        } else {
          write(payload, row);
        }
      }
      ByteArrayOutputStream stored = new ByteArrayOutputStream();
      Deflater deflater = new Deflater(Deflater.NO_COMPRESSION, true);
      try (OutputStream out = new DeflaterOutputStream(stored, deflater)) {
        payload.writeTo(out);
      }
      deflater.end();
      ByteBuffer head = ByteBuffer.allocate(20).order(ByteOrder.LITTLE_ENDIAN);
      head.put(chunk.tag().getBytes(ISO_8859_1)).putInt(stored.size()).putInt(payload.size());
      head.putInt(crc(stored.toByteArray(), stored.size())).putInt(crc(head.array(), 16));
      file.write(head.array());
      stored.writeTo(file);
    }
    return file.toByteArray();
  }

  private static int crc(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  private static byte[] bytesOf(Row row) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    row.fields().forEach(field -> write(out, field));
    return out.toByteArray();
  }

  private static void write(ByteArrayOutputStream out, Object field) {
    if (field instanceof Long value) {
      long rest = (value << 1) ^ (value >> 63);
      for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
        out.write((int) rest | 0x80);
      }
      out.write((int) rest);
      return;
    }
    byte[] bytes =
        field instanceof Row row
            ? bytesOf(row)
            : field instanceof String text
                ? text.getBytes(ISO_8859_1)
                : ((ByteBuffer) field).array();
    write(out, (long) bytes.length);
    out.writeBytes(bytes);
  }
}
