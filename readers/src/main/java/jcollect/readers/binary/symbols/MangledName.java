package jcollect.readers.binary.symbols;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The qualified name in an Itanium C++ symbol, without template arguments or parameters. That much
 * needs no native demangler, which a machine that only reads profiles may lack.
 */
public final class MangledName {
  private static final String OPERATORS =
      " nwnew nanew[] dldelete dadelete[] ps+ ng- ad& de* co~ pl+ mi- ml* dv/ rm% an& or| eo^ aS="
          + " pL+= mI-= mL*= dV/= rM%= aN&= oR|= eO^= ls<< rs>> lS<<= rS>>= eq== ne!= lt< gt> le<="
          + " ge>= ss<=> nt! aa&& oo|| pp++ mm-- cm, pm->* pt-> cl() ix[] ";
  private static final Map<Character, String> STANDARD =
      Map.of(
          'a', "allocator",
          'b', "basic_string",
          's', "string",
          'i', "istream",
          'o', "ostream",
          'd', "iostream");

  private final String symbol;
  private final List<String> parts = new ArrayList<>();
  private int at = "_Z".length();

  private MangledName(String symbol) {
    this.symbol = symbol;
  }

  /** The name, or the symbol itself if it is beyond us. A lambda has its host's name. */
  public static String read(String symbol) {
    MangledName name = new MangledName(symbol);
    return name.parse() ? String.join("::", name.parts) : symbol;
  }

  private boolean parse() {
    skipAny("ZL");
    if (peek() != 'N') {
      return (!symbol.startsWith("St", at) || part()) && part();
    }
    at++;
    skipAny("rVKRO");
    while (peek() != 'E') {
      if (!(peek() == 'I' ? skipArguments() : part())) {
        return false;
      }
    }
    return !parts.isEmpty();
  }

  private boolean part() {
    skipAny("L");
    char c = peek();
    if (isDigit(c) || c == 'B') {
      skipAny("B");
      String word = word();
      if (c != 'B' && !word.startsWith("_INTERNAL")) { // B marks an ABI tag.
        parts.add(word.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : word);
      }
      return !word.isEmpty();
    }
    if (at + 2 > symbol.length()) {
      return false;
    }
    String code = symbol.substring(at, at + 2);
    at += 2;
    if (c == 'S') {
      parts.add("std");
      String known = STANDARD.get(code.charAt(1));
      return known == null ? code.equals("St") : parts.add(known);
    }
    if ((c == 'C' || c == 'D') && isDigit(code.charAt(1)) && !parts.isEmpty()) {
      return parts.add((c == 'D' ? "~" : "") + parts.get(parts.size() - 1));
    }
    int found = OPERATORS.indexOf(" " + code);
    if (found < 0) {
      return false;
    }
    String sign = OPERATORS.substring(found + 3, OPERATORS.indexOf(' ', found + 3));
    return parts.add((Character.isLetter(sign.charAt(0)) ? "operator " : "operator") + sign);
  }

  /** A length and that many characters; empty if they are not there. */
  private String word() {
    long length = 0;
    while (isDigit(peek()) && length <= symbol.length()) {
      length = 10 * length + symbol.charAt(at++) - '0';
    }
    if (length > symbol.length() - at) {
      at = symbol.length();
      return "";
    }
    at += (int) length;
    return symbol.substring(at - (int) length, at);
  }

  /** Passes over a list of template arguments, by pairing each opening letter with its E. */
  private boolean skipArguments() {
    int depth = 0;
    do {
      char c = peek();
      if (c == 0) {
        return false;
      }
      if (isDigit(c)) {
        word();
        continue;
      }
      at++;
      switch (c) {
        case 'I', 'N', 'J', 'X', 'F', 'Z' -> depth++;
        case 'E' -> {
          depth--;
          skipAny(depth > 0 ? "n0123456789" : ""); // The value of an enumeration's literal.
          at -= depth > 0 ? backToWord() : 0;
        }
        case 'L' -> {
          depth++;
          if (Character.isLowerCase(peek())) { // "Li3E"
            skipTo('E');
          }
        }
        case 'S', 'T', 'A' -> {
          if (c != 'S' || !Character.isLowerCase(peek())) {
            skipTo('_');
          }
          at++;
        }
        case 'D' ->
            depth += "tT".indexOf(symbol.charAt(Math.min(at++, symbol.length() - 1))) < 0 ? 0 : 1;
        default -> {}
      }
    } while (depth > 0);
    return true;
  }

  /** Digits just skipped were a value if an E follows; otherwise they begin the next name. */
  private int backToWord() {
    int back = 0;
    while (peek() != 'E' && symbol.charAt(at - back - 1) != 'E') {
      back++;
    }
    return back;
  }

  private void skipTo(char c) {
    int found = symbol.indexOf(c, at);
    at = found < 0 ? symbol.length() : found;
  }

  private void skipAny(String characters) {
    while (characters.indexOf(peek()) >= 0) {
      at++;
    }
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private char peek() {
    return at < symbol.length() ? symbol.charAt(at) : 0;
  }
}
