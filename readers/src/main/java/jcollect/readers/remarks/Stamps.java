package jcollect.readers.remarks;

/** What CI services, container builds and mail put before each line of a log. */
final class Stamps {
  private Stamps() {}

  /** Where the line proper begins: after its stamps, and the one space that follows each. */
  static int skip(Line line) {
    int at = line.start;
    while (true) {
      int c = line.at(at);
      int end = at;
      if (c == '[') {
        end = afterTime(line, at + 1);
        end = end > at + 1 && line.at(end) == ']' ? end + 1 : at;
      } else if (Line.isDigit(c)) {
        end = Math.max(afterTime(line, at), afterStream(line, at));
      } else if (c == '#') {
        end = afterStep(line, at);
      } else if (c == '>') {
        end = at + 1;
      }
      if (end == at || (end < line.end && line.at(end) != ' ' && line.at(end) != '\t')) {
        return at;
      }
      at = Math.min(end + 1, line.end);
    }
  }

  /** A time of day, perhaps with a date before it and a fraction and a zone after. */
  private static int afterTime(Line line, int from) {
    int at = from;
    if (line.at(at + 2) != ':' && line.at(at + 4) != '-') {
      return from;
    }
    if (fits(line, at, "0000-00-00") && "T ".indexOf(line.at(at + 10)) >= 0) {
      at += 11;
    }
    if (!fits(line, at, "00:00:00")) {
      return from;
    }
    while (Line.isDigit(line.at(at)) || ":.,+-Z".indexOf(line.at(at)) >= 0) {
      at++;
    }
    return at;
  }

  /** GitLab's stream and flag, as in {@code 01E}. */
  private static int afterStream(Line line, int from) {
    boolean afterStamp = from > line.start;
    return afterStamp && (fits(line, from, "00O") || fits(line, from, "00E")) ? from + 3 : from;
  }

  /** Docker's step and seconds, as in {@code #12 3.456}. */
  private static int afterStep(Line line, int from) {
    int space = line.skipDigits(from + 1);
    if (space == from + 1 || line.at(space) != ' ') {
      return from;
    }
    int point = line.skipDigits(space + 1);
    return line.at(point) == '.' ? line.skipDigits(point + 1) : from;
  }

  /** In a shape, 0 stands for any digit. */
  private static boolean fits(Line line, int from, String shape) {
    for (int i = 0; i < shape.length(); i++) {
      int c = line.at(from + i);
      if (shape.charAt(i) == '0' ? !Line.isDigit(c) : c != shape.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
