package jcollect.events.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Masks what looks like a password or a key in a command line, since reports get shared. */
public final class Secrets {
  private static final String MASK = "***";

  /** Every pattern below needs one of these, so that most commands compile none of them. */
  private static final List<String> HINTS =
      List.of(
          "pass",
          "pwd",
          "secret",
          "token",
          "key",
          "credential",
          "auth",
          "bearer",
          "sig=",
          "signature=",
          "://",
          "gh",
          "glpat-",
          "hf_",
          "sk-",
          "xox",
          "akia",
          "eyj",
          "user",
          "-u",
          "-p");

  private Secrets() {}

  private static final class Patterns {
    /** Only a name's end counts: --max-tokens and --passes are a program's parameters. */
    private static final String NAME =
        "(?i:password|passwd|passphrase|secret|token|credentials?|authorization"
            + "|(?:api|access|secret|private|licen[cs]e|auth|account|encryption)[-_.]?key"
            + "|(?<=[-_.])(?:pwd|auth)|(?<=\\w[-_.])pass|(?<=[?&])(?:key|sig|signature))";

    private static final String SCHEME = "(?:(?i:bearer|basic|token) +)?";
    private static final String VALUE = "(?:\\*{3}|\"[^\"]*+\"|'[^']*+'|[^\\s&;|]++)";

    /** A word that is an option, whose value is the next word. */
    static final Pattern OPTION = Pattern.compile("-[\\w.-]{0,80}?" + NAME);

    /** A word that is one option or variable with its value, which may then hold anything. */
    static final Pattern ASSIGNMENT = Pattern.compile("(?s)(-[\\w.-]{0,80}?" + NAME + "=).+");

    /** The programs whose -p is a password, as a word or within a script. */
    private static final String WITH_PASSWORD =
        "(?<![\\w.-])(?:mysql[a-z]*|mariadb[a-z-]*|sshpass|7z[ar]?|(?:un)?rar)";

    static final Pattern TAKES_PASSWORD = Pattern.compile("(?:.*/)?" + WITH_PASSWORD);

    /**
     * What follows any other program's -p is a secret only if it looks like no option's name,
     * number or path: it has letters and also digits or signs, or starts with capitals.
     */
    private static final String JOINED =
        "(?=[^\\s=/,]{6})(?=[A-Z]{2}|[^\\s=/,]{0,100}?(?:[a-zA-Z]{2}\\d|\\d[a-zA-Z]{2}|[!@#%^+?~]))[^\\s=/,&;|]++(?![=/,])";

    /** Within a word, such as a shell's script. Group 1 is kept, and the rest masked. */
    static final List<Pattern> WITHIN =
        List.of(
            Pattern.compile("(" + NAME + "[\"']?(?:=|: *+)" + SCHEME + ")" + VALUE),
            Pattern.compile("((?<!\\S)-[\\w.-]{0,80}?" + NAME + " ++)(?!-)" + VALUE),
            Pattern.compile("(://[^\\s/:@]{0,200}:)[^\\s/]{1,500}(?=@)"),
            Pattern.compile("(" + WITH_PASSWORD + "(?= )[^;|&\\n]{0,500}? -p)" + VALUE),
            Pattern.compile("((?<![\\w.-])sshpass -p ++)" + VALUE),
            Pattern.compile("((?<!\\S)-p)" + JOINED),
            Pattern.compile("((?<!\\S)(?:-u ?|--user[ =])[\\w.@-]{1,80}:)(?!\\d+\\b)\\S++"),
            Pattern.compile(
                "(?<![\\w/-])(gh[pousr]_|github_pat_|glpat-|hf_|sk-|xox[abps]-|AKIA|eyJ)"
                    + "(?=[\\w-]{0,80}[A-Z0-9])[\\w-]{16,}+[\\w.-]*+"));
  }

  public static List<String> masked(List<String> words) {
    List<String> masked = new ArrayList<>();
    String before = "";
    boolean takesPassword = false;
    boolean anyJoined = false;
    for (String word : words) {
      anyJoined |= word.startsWith("-p");
    }
    for (String word : words) {
      if (word.startsWith("-p") && word.length() > 2 && takesPassword) {
        masked.add("-p" + MASK);
      } else if (before.equals("-p")
          && masked.size() > 1
          && masked.get(masked.size() - 2).endsWith("sshpass")) {
        masked.add(MASK);
      } else if (isSuspect(before)
          && Patterns.OPTION.matcher(before).matches()
          && !word.startsWith("--")) {
        masked.add(MASK);
      } else if (before.equals("-u") || before.equals("--user")) {
        masked.add(maskedText("-u " + word).substring("-u ".length()));
      } else if (isSuspect(word) && Patterns.ASSIGNMENT.matcher(word).matches()) {
        masked.add(word.substring(0, word.indexOf('=') + 1) + MASK);
      } else {
        masked.add(maskedText(word));
      }
      before = masked.get(masked.size() - 1).equals("-p" + MASK) ? "" : word;
      takesPassword |=
          anyJoined && word.length() < 1000 && Patterns.TAKES_PASSWORD.matcher(word).matches();
    }
    return List.copyOf(masked);
  }

  /** For a command line that is one text. */
  public static String maskedText(String text) {
    String masked = text;
    if (isSuspect(text)) {
      for (Pattern pattern : Patterns.WITHIN) {
        masked = pattern.matcher(masked).replaceAll("$1" + MASK);
      }
    }
    return masked;
  }

  private static boolean isSuspect(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    for (String hint : HINTS) {
      if (lower.contains(hint)) {
        return true;
      }
    }
    return false;
  }
}
