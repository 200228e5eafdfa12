package jcollect.analysis.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import jcollect.analysis.render.JsonTree;

/**
 * The page's data: the length of some JSON, that JSON, then its {@link Ints}, deflated and in
 * base64. No text of a user's can therefore end the element that holds it.
 */
final class Payload {
  private final List<Ints> columns = new ArrayList<>();
  private long offset;

  private Payload() {}

  /** Takes maps, collections, text, numbers, booleans, optionals and columns. */
  static byte[] pack(Object root) throws IOException {
    Payload payload = new Payload();
    StringWriter text = new StringWriter();
    JsonTree.write(new JsonWriter(text), root, payload::write);
    byte[] json = text.toString().getBytes(UTF_8);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    boolean large = json.length + payload.offset > 1 << 22;
    Deflater deflater = new Deflater(large ? Deflater.BEST_SPEED : Deflater.DEFAULT_COMPRESSION);
    try (DataOutputStream out =
        new DataOutputStream(new DeflaterOutputStream(packed, deflater, 1 << 16))) {
      out.writeInt(json.length);
      out.write(json);
      for (Ints column : payload.columns) {
        column.writeTo(out);
      }
    } finally {
      deflater.end();
    }
    return Base64.getEncoder().encode(packed.toByteArray());
  }

  private void write(JsonWriter json, Object value) throws IOException {
    if (value instanceof Double number) {
      json.jsonValue(Double.isFinite(number) ? number.toString() : "null");
    } else if (value instanceof Number number) {
      json.value(number.longValue());
    } else if (value instanceof Boolean flag) {
      json.value(flag);
    } else if (value instanceof Ints column) {
      json.beginArray().value(offset).value(column.count()).endArray();
      columns.add(column);
      offset += column.length();
    } else {
      throw new IllegalArgumentException("a page cannot hold a " + value.getClass());
    }
  }
}
