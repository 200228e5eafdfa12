package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** What follows a key in LLVM's YAML: a scalar or a flow mapping, on one line or several. */
final class YamlValue {
  /** The value's lines, joined by spaces. */
  private final Text raw = new Text();

  private final Line view = new Line();
  private int keyIndent;
  private boolean block;

  /** The quotation mark that is open, or 0. */
  private int quote;

  private boolean inBraces;

  /** Bytes that are gathered up to a limit, in which a line break becomes a space. */
  static final class Text {
    private byte[] bytes = new byte[256];
    private int length;

    void clear() {
      length = 0;
    }

    void add(int b) {
      if (length == bytes.length && length <= TextCache.MAX_TEXT_BYTES) {
        bytes = Arrays.copyOf(bytes, 2 * length);
      }
      if (length < bytes.length) {
        bytes[length++] = (byte) b;
      }
    }

    void add(byte[] source, int from, int to) {
      int count = Math.min(to - from, TextCache.MAX_TEXT_BYTES + 1 - length);
      if (count > 0) {
        if (length + count > bytes.length) {
          bytes = Arrays.copyOf(bytes, 2 * (length + count));
        }
        System.arraycopy(source, from, bytes, length, count);
        length += count;
      }
    }

    void breakLine() {
      if (length > 0 && bytes[length - 1] != ' ') {
        add(' ');
      }
    }

    String through(TextCache<String> cache) {
      return cache.get(bytes, 0, length);
    }

    Phrase asPhrase(Wording wording) {
      int from = 0;
      int to = length;
      while (from < to && bytes[from] == ' ') {
        from++;
      }
      while (from < to && bytes[to - 1] == ' ') {
        to--;
      }
      return wording.of(bytes, from, to);
    }
  }

  void clear() {
    raw.clear();
    block = false;
    quote = 0;
    inBraces = false;
  }

  void begin(Line line, int from) {
    int start = line.skipBlanks(from);
    int first = line.at(start);
    keyIndent = line.indent + (line.startsWith("- ") ? 2 : 0);
    block = (first == '|' || first == '>') && line.end - start <= 3;
    inBraces = first == '{';
    if (!block) {
      raw.add(line.bytes, start, line.end);
      if (inBraces || first == '\'' || first == '"') {
        scan(line, start);
      }
    }
  }

  boolean takeContinuation(Line line) {
    if (block ? line.indent <= keyIndent && !line.isBlank() : quote == 0 && !inBraces) {
      return false;
    }
    raw.breakLine();
    raw.add(line.bytes, line.start, line.end);
    if (!block) {
      scan(line, line.start);
    }
    return true;
  }

  /** Follows quotation marks and braces. A doubled apostrophe closes and opens again. */
  private void scan(Line line, int from) {
    int at = from;
    while (at < line.end) {
      int b = line.bytes[at++];
      if (quote != 0) {
        at += quote == '"' && b == '\\' ? 1 : 0;
        quote = b == quote ? 0 : quote;
      } else if (b == '\'' || b == '"') {
        quote = b;
      } else if (b == '}') {
        inBraces = false;
      }
    }
  }

  Text appendTo(Text out) {
    if (block) {
      out.add(raw.bytes, 0, raw.length);
      out.breakLine();
      return out;
    }
    return unquote(view(), 0, raw.length, out);
  }

  Text appendMember(String key, Text out) {
    Line line = view();
    int found = line.find(key, 0);
    if (found < 0) {
      return out;
    }
    int from = line.skipBlanks(found + key.length());
    int comma = line.find(',', from);
    return unquote(line, from, comma < 0 ? line.end : comma, out);
  }

  /** The number under a key; the last such key, since a file's name may hold anything. */
  int number(String key) {
    Line line = view();
    for (int at = line.end - key.length(); at >= 0; at--) {
      if (line.bytes[at] == key.charAt(0) && line.has(at, key)) {
        return line.number(line.skipBlanks(at + key.length()));
      }
    }
    return 0;
  }

  private Line view() {
    view.bytes = raw.bytes;
    view.end = raw.length;
    return view;
  }

  private static Text unquote(Line line, int from, int plainEnd, Text out) {
    int mark = line.at(from);
    if (mark != '\'' && mark != '"') {
      out.add(line.bytes, from, plainEnd);
      return out;
    }
    int at = from + 1;
    while (at < line.end) {
      int b = line.bytes[at++];
      if (b == mark && (mark == '"' || line.at(at++) != mark)) {
        break;
      }
      if (b == '\\' && mark == '"') {
        at = unescape(line, at, out);
      } else {
        out.add(b);
      }
    }
    return out;
  }

  private static int unescape(Line line, int at, Text out) {
    int letter = line.at(at);
    int digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    int code = 0;
    for (int i = 1; i <= digits; i++) {
      code = code << 4 | Character.digit(line.at(at + i), 16);
    }
    if (code >= ' ' && Character.isValidCodePoint(code)) {
      byte[] encoded = Character.toString(code).getBytes(UTF_8);
      out.add(encoded, 0, encoded.length);
    } else if (letter == '"' || letter == '\\' || letter == '/') {
      out.add(letter);
    } else {
      out.breakLine();
    }
    return at + 1 + digits;
  }
}
