package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import jcollect.events.base.OsText;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;

/**
 * One compiler's table of wordings. A row is {@code pattern | kind topic subject outcome | detail |
 * callee}, and the first row that matches is taken. The last three make the {@link Gist}, and are
 * left out where they are empty.
 *
 * <p>A pattern matches the start of a text, in either case. A star takes as little as it can, or
 * all the rest if it is last; {@code \*} is a real star. In a detail or callee, {@code {1}} is what
 * the first star took, {@code {name 1}} the routine that it names, {@code {why 1}} the {@link
 * Reasons reason} that it gives, and {@code {next 1}} that number plus one.
 */
final class Wording {
  private static final int MAX_STARS = 8;
  private static final int ASCII = 128;
  private static final int SHARED_GISTS = 1 << 10;
  private static final int MAX_SHARED_LENGTH = 600;

  /** Set in every byte that is compared; the few signs that it confuses do no harm. */
  private static final int CASE_BIT = 0x20;

  private final Rule[][] rulesByInitial = new Rule[ASCII][];
  private final TextCache<Phrase> phrases = new TextCache<>(this::interpret);
  private final Gist[] gists = new Gist[SHARED_GISTS];
  private final TextCache<String> names = TextCache.of(RoutineNames::of);
  private final TextCache<String> reasons = TextCache.of(Reasons::inPlainWords);
  private final int[] taken = new int[2 * MAX_STARS];

  Wording(String table) {
    List<Rule> rules = new ArrayList<>();
    for (String[] row : rows(table)) {
      rules.add(new Rule(row));
    }
    for (int initial = 0; initial < ASCII; initial++) {
      List<Rule> fitting = new ArrayList<>();
      for (Rule rule : rules) {
        if (rule.literals[0].length == 0 || rule.literals[0][0] == initial) {
          fitting.add(rule);
        }
      }
      rulesByInitial[initial] = fitting.toArray(new Rule[0]);
    }
  }

  /** The cells of a table among this package's resources. */
  static List<String[]> rows(String table) {
    try (InputStream in = requireNonNull(Wording.class.getResourceAsStream(table + ".txt"))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(row -> !row.startsWith("//"))
          .map(row -> Stream.of(row.split("\\|", -1)).map(String::strip).toArray(String[]::new))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Phrase of(byte[] bytes, int from, int to) {
    return phrases.get(bytes, from, to);
  }

  Phrase of(String text) {
    return phrases.get(text);
  }

  Gist notVectorisedBecause(String reason) {
    return shared(Gist.of(Outcome.NOT_VECTORISED, reason(reason)));
  }

  String reason(String theirWords) {
    // What follows a colon is the statement at fault, and is different every time.
    int colon = theirWords.indexOf(": ", "failed: ".length());
    return reasons.get(colon < 0 ? theirWords : theirWords.substring(0, colon));
  }

  /** An equal gist that was made recently, so that millions of remarks hold few objects. */
  Gist shared(Gist gist) {
    if (gist.callee().length() + gist.detail().length() > MAX_SHARED_LENGTH) {
      return gist;
    }
    int slot = gist.hashCode() & (SHARED_GISTS - 1);
    if (!gist.equals(gists[slot])) {
      gists[slot] = gist;
    }
    return gists[slot];
  }

  private Phrase interpret(byte[] bytes, int from, int to) {
    String text = OsText.decode(bytes, from, to - from);
    if (from < to) {
      for (Rule rule : rulesByInitial[(bytes[from] | CASE_BIT) & (ASCII - 1)]) {
        if (rule.matches(bytes, from, to, taken)) {
          return new Phrase(text, true, rule.kind, rule.topic, rule.subject, gist(rule, bytes));
        }
      }
    }
    return Phrase.unknown(text);
  }

  private Gist gist(Rule rule, byte[] bytes) {
    if (rule.outcome == Outcome.NONE) {
      return Gist.NONE;
    }
    Gist gist = new Gist(rule.outcome, expand(rule.callee, bytes), expand(rule.detail, bytes));
    // Callees are too various to be worth sharing.
    return rule.topic == Topic.INLINING ? gist : shared(gist);
  }

  private String expand(String[] template, byte[] bytes) {
    String text = template[0];
    for (int i = 1; i < template.length; i++) {
      String part = i % 2 == 0 ? template[i] : fill(template[i], bytes);
      text = text.isEmpty() ? part : text.concat(part);
    }
    return text;
  }

  private String fill(String blank, byte[] bytes) {
    int star = blank.charAt(blank.length() - 1) - '1';
    int from = taken[2 * star];
    int to = taken[2 * star + 1];
    if (blank.startsWith("name")) {
      return callee(bytes, from, to);
    }
    String value = OsText.decode(bytes, from, to - from).strip();
    if (blank.startsWith("why")) {
      return reason(value);
    }
    int number = blank.startsWith("next") ? Line.number(value) : 0;
    return number > 0 ? Integer.toString(number + 1) : value;
  }

  /** gcc numbers its routines, as in {@code f/12}. */
  private String callee(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from && Line.isDigit(bytes[end - 1])) {
      end--;
    }
    end = end > from && end < to && bytes[end - 1] == '/' ? end - 1 : to;
    String plain = RoutineNames.plain(bytes, from, end);
    return plain == null ? names.get(bytes, from, end) : plain;
  }

  private static final class Rule {
    /** What stands before, between and after the stars. */
    final byte[][] literals;

    final Kind kind;
    final Topic topic;
    final Subject subject;

    final Outcome outcome;

    /** Text and blanks, in turn. */
    final String[] detail;

    final String[] callee;

    Rule(String[] row) {
      literals =
          Stream.of(row[0].split("(?<!\\\\)\\*", -1)).map(Rule::folded).toArray(byte[][]::new);
      String[] words = row[1].toUpperCase(Locale.ROOT).split(" ");
      kind = Kind.valueOf(words[0]);
      topic = Topic.valueOf(words[1]);
      subject = Subject.valueOf(words[2]);
      outcome = words.length > 3 ? Outcome.valueOf(words[3]) : Outcome.NONE;
      detail = (row.length > 2 ? row[2] : "").split("[{}]", -1);
      callee = (row.length > 3 ? row[3] : "").split("[{}]", -1);
    }

    private static byte[] folded(String literal) {
      byte[] bytes = literal.replace("\\*", "*").getBytes(UTF_8);
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] |= CASE_BIT;
      }
      return bytes;
    }

    boolean matches(byte[] text, int from, int to, int[] taken) {
      int at = from + literals[0].length;
      if (at > to || (at > from && find(text, from, at, literals[0]) < 0)) {
        return false;
      }
      for (int i = 1; i < literals.length; i++) {
        int found = literals[i].length == 0 ? to : find(text, at, to, literals[i]);
        if (found < 0) {
          return false;
        }
        taken[2 * i - 2] = at;
        taken[2 * i - 1] = found;
        at = found + literals[i].length;
      }
      return true;
    }

    private static int find(byte[] text, int from, int to, byte[] literal) {
      byte first = literal[0];
      for (int at = from, last = to - literal.length; at <= last; at++) {
        if ((text[at] | CASE_BIT) == first) {
          int same = 1;
          while (same < literal.length && (text[at + same] | CASE_BIT) == literal[same]) {
            same++;
          }
          if (same == literal.length) {
            return at;
          }
        }
      }
      return -1;
    }
  }
}
