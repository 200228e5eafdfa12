package jcollect.events.profile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares parameters or template arguments as a programmer writes them with a compiler's. */
final class TypeLists {
  private static final Pattern TOKEN =
      Pattern.compile("(\\w++::|\\(anonymous namespace\\)::)|(\\d++)[uUlL]*+\\b|\\w++|\\S");
  private static final Set<String> IGNORED =
      Set.of("const", "volatile", "struct", "class", "restrict", "__restrict", "__restrict__");
  private static final Set<String> INTEGER = Set.of("unsigned", "signed", "long", "short", "int");
  private static final String END = "";

  private TypeLists() {}

  /** The typed list may name its parameters, and leave out qualifiers and trailing arguments. */
  static boolean fit(String typedList, String knownList) {
    List<String> typed = tokens(typedList.strip().equals("void") ? "" : typedList);
    List<String> known = tokens(knownList);
    int k = 0;
    for (int t = 0; t < typed.size() && k < known.size(); ) {
      String ours = typed.get(t);
      String theirs = known.get(k);
      if (ours.equals(theirs)) {
        t++;
        k++;
      } else if (theirs.equals("<")) {
        k = closingAngle(known, k + 1) + 1;
      } else if (ours.equals(">") && theirs.equals(",")) {
        k = closingAngle(known, k);
      } else if (t > 0 && endsItem(theirs) && isName(ours) && endsItem(typed.get(t + 1))) {
        t++;
      } else {
        return false;
      }
      if (t == typed.size()) {
        return k == known.size();
      }
    }
    return false;
  }

  private static boolean isName(String token) {
    return !token.isEmpty() && Character.isJavaIdentifierStart(token.charAt(0));
  }

  private static boolean endsItem(String token) {
    return token.equals(",") || token.equals(END);
  }

  private static int closingAngle(List<String> tokens, int from) {
    int at = from;
    for (int depth = 1; at < tokens.size(); at++) {
      depth += tokens.get(at).equals("<") ? 1 : tokens.get(at).equals(">") ? -1 : 0;
      if (depth == 0) {
        break;
      }
    }
    return at;
  }

  private static List<String> tokens(String list) {
    List<String> tokens = new ArrayList<>();
    List<String> integer = new ArrayList<>();
    String spelt =
        list.replaceAll("\\bsize_t\\b", "unsigned long").replaceAll("\\bstring\\b", "basic_string");
    for (Matcher found = TOKEN.matcher(spelt + ","); found.find(); ) {
      String token = found.group(2) != null ? found.group(2) : found.group();
      if (INTEGER.contains(token)) {
        integer.add(token);
      } else if (found.group(1) == null && !IGNORED.contains(token)) {
        if (!integer.isEmpty()) { // "long unsigned int" is "unsigned long".
          integer.removeAll(List.of("int", "signed"));
          Collections.sort(integer);
          tokens.add("#" + integer);
          integer.clear();
        }
        tokens.add(token);
      }
    }
    tokens.set(tokens.size() - 1, END);
    return tokens;
  }
}
