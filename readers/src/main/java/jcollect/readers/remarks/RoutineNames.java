package jcollect.readers.remarks;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.readers.binary.symbols.MangledName;
import org.jspecify.annotations.Nullable;

/** From the symbols and signatures in remarks to routines' names as the source spells them. */
final class RoutineNames {
  private static final Pattern MODULE_ROUTINE =
      Pattern.compile(
          "__[a-z]\\w*?_MOD_(\\w+)|[a-z]\\w*?_(?:mp|IP)_(\\w+)_|_Q[MSFa-z0-9_]*+P([a-z]\\w*)");
  private static final int MAX_FORTRAN_LENGTH = 256;
  private static final String ANONYMOUS = "(anonymous namespace)";
  private static final String OPERATOR = "operator";

  private RoutineNames() {}

  static String of(String spelling) {

    String name = spelling.strip();
    if (name.length() > 2 && name.startsWith("'") && name.endsWith("'")) {
      name = name.substring(1, name.length() - 1);
    }
    if (name.startsWith("_Z")) {
      return MangledName.read(name);
    }
    if (name.indexOf('(') >= 0) {
      return withoutHiddenScopes(fromSignature(name));
    }
    int dot = name.indexOf('.', 1); // "f.constprop.0", "f_._omp_fn.1"
    if (dot > 0 && !name.startsWith("llvm.") && !name.startsWith(".")) {
      name = name.substring(0, dot);
    }

    if (name.length() > MAX_FORTRAN_LENGTH || !(name.startsWith("_") || name.endsWith("_"))) {
      return name;
    }
    Matcher inModule = MODULE_ROUTINE.matcher(name);
    for (int i = inModule.matches() ? inModule.groupCount() : 0; i > 0; i--) {
      if (inModule.group(i) != null) {
        return inModule.group(i);
      }
    }
    return name;
  }

  /** In Fortran, a name may come with its module, in capitals, or with an underscore added. */
  static String inFile(String name, String file) {
    boolean plain =
        name.isEmpty() || (name.charAt(0) >= 'a' && name.indexOf(':') < 0 && !name.endsWith("_"));
    if (plain || name.endsWith("__") || !SourceNames.isFortran(file)) {
      return name;
    }
    int end = name.endsWith("_") ? name.length() - 1 : name.length();
    return name.substring(name.lastIndexOf(':') + 1, end).toLowerCase(Locale.ROOT).intern();
  }

  /** The name, if these bytes are just an identifier and so need no work; else null. */
  static @Nullable String plain(byte[] bytes, int from, int to) {
    if (from == to || bytes[from] == '_' || bytes[to - 1] == '_') {
      return null;
    }
    for (int i = from; i < to; i++) {
      if (bytes[i] < '0') {
        return null;
      }
    }
    return new String(bytes, from, to - from, StandardCharsets.ISO_8859_1);
  }

  /** The last word before the parameters; spaces within angle brackets divide no words. */
  private static String fromSignature(String signature) {
    int start = 0;
    int depth = 0;
    int at = 0;
    while (at < signature.length()) {
      char c = signature.charAt(at);
      if (c == '(' && signature.startsWith(ANONYMOUS, at)) {
        at += ANONYMOUS.length() - 1;
      } else if (depth == 0 && c == 'o' && isOperator(signature, at)) {
        int parameters = signature.indexOf('(', at + OPERATOR.length() + 1);
        return signature.substring(start, parameters < 0 ? signature.length() : parameters).strip();
      } else if (c == '(' && depth == 0) {
        break;
      } else if (c == '<' || c == '[' || c == '{') {
        depth++;
      } else if (depth > 0 && (c == '>' || c == ']' || c == '}')) {
        depth--;
      } else if (depth == 0 && (c == ' ' || c == '*' || c == '&')) {
        start = at + 1;
      }
      at++;
    }
    return signature.substring(start, at);
  }

  private static boolean isOperator(String signature, int at) {
    int end = at + OPERATOR.length();
    return signature.startsWith(OPERATOR, at)
        && (at == 0 || !Character.isJavaIdentifierPart(signature.charAt(at - 1)))
        && end < signature.length()
        && !Character.isJavaIdentifierPart(signature.charAt(end));
  }

  /** NVIDIA's compilers put what is static in a namespace of their own making. */
  private static String withoutHiddenScopes(String name) {
    int end = name.indexOf("::");
    return name.startsWith("_INTERNAL") && end > 0 ? name.substring(end + 2) : name;
  }
}
