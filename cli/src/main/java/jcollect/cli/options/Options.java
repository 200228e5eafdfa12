package jcollect.cli.options;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import jcollect.analysis.views.Arguments;
import jcollect.analysis.views.OptionList;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * A command's options, each with one dash or two. They are declared by calls, because reading
 * annotations would add a tenth of a second to every start.
 */
public final class Options implements OptionList {
  private final String command;
  private final CommandSpec spec = CommandSpec.create();
  private final List<String> helpLines = new ArrayList<>();

  public Options(String command, boolean optionsEndAtFirstWord) {
    this.command = command;
    // We take every value as text, and looking up the converters for java.sql and java.time is
    // slow.
    System.setProperty("picocli.converters.excludes", ".*");
    spec.addPositional(PositionalParamSpec.builder().arity("0..*").type(String[].class).build());
    spec.interpolateVariables(false);
    spec.parser()
        .expandAtFiles(false)
        .posixClusteredShortOptionsAllowed(false)
        .overwrittenOptionsAllowed(true)
        .stopAtPositional(optionsEndAtFirstWord);
  }

  @Override
  public void heading(String text) {
    helpLines.add("\n" + text);
  }

  @Override
  public void flag(String name, String help) {
    add(name, "", help, builder(name).arity("0").type(boolean.class));
  }

  @Override
  public void value(String name, String label, String help) {
    add(
        name,
        label,
        help,
        builder(name)
            .arity(label.startsWith("[") ? "0..1" : "1")
            .type(String[].class)
            .paramLabel(label));
  }

  private static OptionSpec.Builder builder(String name) {
    return OptionSpec.builder("-" + name, "--" + name);
  }

  private void add(String name, String label, String help, OptionSpec.Builder option) {
    spec.addOption(option.build());
    String usage = "  -" + name + " " + label;
    helpLines.add(
        usage
            + " ".repeat(Math.max(1, 24 - usage.length()))
            + help.replace("\n", "\n" + " ".repeat(24)));
  }

  public String help() {
    return String.join("\n", helpLines) + "\n";
  }

  /** Whether the words are all options of this command, each with its value. */
  public boolean areOnlyOptions(List<String> words) {
    try {
      return parse(words).words().isEmpty();
    } catch (UserError other) {
      return false;
    }
  }

  public Given parse(List<String> words) {
    try {
      return new Given(new CommandLine(spec).parseArgs(words.toArray(new String[0])));
    } catch (CommandLine.UnmatchedArgumentException e) {
      String word = e.getUnmatched().get(0);
      List<String> known = spec.options().stream().map(OptionSpec::shortestName).toList();
      throw new UserError(
          "unknown option " + word,
          "this version has none of that name",
          Names.suggest(word, known, "see " + command + " -help"));
    } catch (CommandLine.ParameterException e) {
      throw new UserError(
          "cannot read the options",
          String.valueOf(e.getMessage()).replace("'--", "'-"),
          "see " + command + " -help");
    }
  }

  /** The options that were given. */
  public static final class Given implements Arguments {
    private final CommandLine.ParseResult result;

    private Given(CommandLine.ParseResult result) {
      this.result = result;
    }

    @Override
    public boolean has(String name) {
      return result.hasMatchedOption("-" + name);
    }

    /** The names of the options, in the order given. */
    public List<String> names() {
      return result.matchedOptions().stream()
          .map(option -> option.shortestName().substring(1))
          .toList();
    }

    @Override
    public List<String> all(String name) {
      return List.of(result.matchedOptionValue("-" + name, new String[0]));
    }

    /** The values for one of several things: its own if there is one for each, else all. */
    public List<String> valuesFor(String name, int index, int count) {
      return all(name).size() == count ? List.of(all(name).get(index)) : all(name);
    }

    public <E extends Enum<E>> E choice(String name, E otherwise) {
      String text = text(name, otherwise.name());
      List<String> words = new ArrayList<>();
      for (E value : otherwise.getDeclaringClass().getEnumConstants()) {
        if (value.name().equalsIgnoreCase(text)) {
          return value;
        }
        words.add(value.name().toLowerCase(Locale.ROOT));
      }
      throw new UserError(
          "cannot use -" + name + " " + text,
          "there is no such choice",
          "give " + Names.list(words, "or"));
    }

    /** Comma lists of choices, each of which may be cut short, or spelt with a z for an s. */
    public <E extends Enum<E>> Set<E> choices(String name, Class<E> type) {
      Set<E> chosen = EnumSet.noneOf(type);
      List<String> words =
          Arrays.stream(type.getEnumConstants())
              .map(value -> value.name().toLowerCase(Locale.ROOT))
              .toList();
      for (String text : has(name) ? String.join(",", all(name)).split(",", -1) : new String[0]) {
        String stem =
            text.strip()
                .toLowerCase(Locale.ROOT)
                .replace('z', 's')
                .replaceFirst("(?<=...)(e|s|ed)$", "");
        List<String> fitting = words.stream().filter(word -> word.startsWith(stem)).toList();
        if (fitting.size() != 1) {
          throw new UserError(
              "cannot use -" + name + " " + text,
              "it is not one of the choices",
              "give " + Names.list(words, "or"));
        }
        chosen.add(type.getEnumConstants()[words.indexOf(fitting.get(0))]);
      }
      return chosen;
    }

    /** What is not an option. */
    public List<String> words() {
      return List.of(result.matchedPositionalValue(0, new String[0]));
    }
  }
}
