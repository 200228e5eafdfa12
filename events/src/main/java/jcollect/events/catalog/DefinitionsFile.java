package jcollect.events.catalog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Metric;
import jcollect.events.text.TextFile;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads a TOML file of events, metrics and sets. */
public final class DefinitionsFile {
  public static final int MAX_BYTES = 1 << 20;

  private static final Map<String, List<String>> FIELDS =
      Map.of(
          "event", List.of("spec", "about"),
          "metric", List.of("formula", "about", "unit"),
          "set", List.of("events", "metrics", "about"));

  /** The parser's time grows with the square of a run of blank lines and comments. */
  private static final int IDLE_LINES_PARSED = 10;

  private static final String SECTIONS =
      "start each definition with [event.NAME], [metric.NAME] or [set.NAME]";

  private final String name;
  private final String[] lines;

  /** The index in {@link #lines} of each line that the parser sees. */
  private final List<Integer> parsed = new ArrayList<>();

  private final Definitions definitions = new Definitions();

  private DefinitionsFile(String name, String text) {
    this.name = name;
    this.lines = text.split("\n", -1);
    int idle = 0;
    for (int i = 0; i < lines.length; i++) {
      idle = lines[i].isBlank() || lines[i].stripLeading().startsWith("#") ? idle + 1 : 0;
      if (idle <= IDLE_LINES_PARSED) {
        parsed.add(i);
      }
    }
  }

  public static Definitions read(String name) {
    try {
      return parse(name, TextFile.read(OsText.path(name), MAX_BYTES));
    } catch (IOException e) {
      throw new UserError(
          "cannot read the definitions in " + name, e, "name a TOML file of events and metrics");
    }
  }

  static Definitions parse(String name, String given) {
    // What comes along when the text is pasted from a web page or a chat.
    String text = given.replace((char) 0xa0, ' ').replaceAll("(?m)^```\\w*$", "");
    DefinitionsFile file = new DefinitionsFile(name, text);
    TomlParseResult toml =
        Toml.parse(String.join("\n", file.parsed.stream().map(i -> file.lines[i]).toList()));
    if (toml.hasErrors()) {
      throw file.syntaxError(toml.errors().get(0));
    }
    for (String kind : toml.keySet()) {
      file.readSection(toml, kind);
    }
    return file.definitions;
  }

  private UserError syntaxError(TomlParseError error) {
    Place place = place(error.position());
    String observed = String.valueOf(error.getMessage());
    String remedy = "write TOML: [metric.NAME] on one line, formula = \"A / B\" on the next";
    if (observed.contains("previously defined")) {
      observed =
          Pattern.compile("(?<= at line )[0-9]{1,7}")
              .matcher(observed.replace("previously defined", "is defined twice, first"))
              .replaceAll(line -> Integer.toString(lineOf(Integer.parseInt(line.group()))));
      remedy = "remove or rename one";
    } else if (place.line().chars().anyMatch(c -> c >= 0x2018 && c <= 0x201e)) {
      remedy = "replace the typographic quotes with plain ones";
    }
    return place.error(observed, remedy, error.position().column() - 1);
  }

  private void readSection(TomlTable toml, String given) {
    String kind = given.toLowerCase(Locale.ROOT);
    if (!FIELDS.containsKey(kind) || !(toml.get(List.of(given)) instanceof TomlTable section)) {
      throw errorAt(
          toml,
          given,
          "'" + given + "' is no kind of definition",
          Names.suggest(given, FIELDS.containsKey(kind) ? Set.of() : FIELDS.keySet(), SECTIONS));
    }
    for (String entryName : section.keySet()) {
      if (!(section.get(List.of(entryName)) instanceof TomlTable table)) {
        throw errorAt(section, entryName, "'" + entryName + "' stands in no definition", SECTIONS);
      }
      Entry entry = new Entry(kind, entryName, place(section, entryName), table);
      switch (kind) {
        case "event" -> readEvent(entry);
        case "metric" -> readMetric(entry);
        default -> readSet(entry);
      }
    }
  }

  private void readEvent(Entry entry) {
    String spec = entry.required("spec");
    EventSpec parsed;
    try {
      parsed = EventSpec.parse(spec);
    } catch (UserError e) {
      throw entry.place("spec").errorWithin(spec, 0, e.problem() + ": " + e.observed(), e.remedy());
    }
    definitions.add(
        new Definitions.UserEvent(entry.name, parsed, entry.text("about")),
        entry.heading,
        entry.place("spec"));
  }

  private void readMetric(Entry entry) {
    definitions.add(
        new Metric(
            entry.name, entry.required("formula"), entry.text("about"), entry.text("unit"), true),
        entry.heading,
        entry.place("formula"));
  }

  private void readSet(Entry entry) {
    List<String> events = entry.texts("events");
    List<String> metrics = entry.texts("metrics");
    if (events.isEmpty() && metrics.isEmpty()) {
      throw entry.heading.error(
          "the set " + entry.name + " is empty", "give it events = [\"CPU_TIME\"], or metrics", 0);
    }
    definitions.add(
        new EventSet(entry.name, entry.text("about"), events, List.of(), metrics, false),
        entry.heading);
  }

  private UserError errorAt(TomlTable table, String key, String observed, String remedy) {
    Place place = place(table, key);
    return place.error(observed, remedy, place.line().indexOf(key));
  }

  private Place place(TomlTable table, String key) {
    return place(requireNonNull(table.inputPositionOf(List.of(key))));
  }

  private int lineOf(int parsedLine) {
    return 1 + parsed.get(Math.max(1, Math.min(parsedLine, parsed.size())) - 1);
  }

  private Place place(TomlPosition position) {
    int line = lineOf(position.line());
    return new Place(name + ":" + line, lines[line - 1]);
  }

  /** One definition's table, whose fields match in any letter case. */
  private final class Entry {
    private final String kind;
    private final String name;
    private final Place heading;
    private final TomlTable table;
    private final Map<String, String> keys = new HashMap<>();

    Entry(String kind, String name, Place heading, TomlTable table) {
      this.kind = kind;
      this.name = name;
      this.heading = heading;
      this.table = table;
      List<String> fields = requireNonNull(FIELDS.get(kind));
      for (String key : table.keySet()) {
        String field = key.toLowerCase(Locale.ROOT);
        if (!fields.contains(field)) {
          String remedy = Names.suggest(key, fields, "use " + Names.list(fields, "or"));
          throw errorAt(
              table, key, "the " + kind + " " + name + " cannot have '" + key + "'", remedy);
        }
        if (keys.put(field, key) != null) {
          throw errorAt(table, key, name + " has two values for " + field, "remove one");
        }
      }
    }

    Place place(String field) {
      return DefinitionsFile.this.place(table, requireNonNull(keys.get(field)));
    }

    String required(String field) {
      if (!keys.containsKey(field)) {
        throw heading.error(
            "the " + kind + " " + name + " has no " + field,
            "add " + field + " = \"...\" below it",
            0);
      }
      return text(field);
    }

    String text(String field) {
      Object value = value(field);
      return value == null ? "" : asText(field, value, field + " = \"...\"");
    }

    List<String> texts(String field) {
      Object value = value(field);
      String example = field + " = [\"A\", \"B\"]";
      if (value instanceof TomlArray array) {
        return array.toList().stream().map(item -> asText(field, item, example).strip()).toList();
      }
      return value == null
          ? List.of()
          : EventSpec.splitList(asText(field, value, example)).stream().map(String::strip).toList();
    }

    private @Nullable Object value(String field) {
      String key = keys.get(field);
      return key == null ? null : table.get(List.of(key));
    }

    private String asText(String field, Object value, String example) {
      if (value instanceof String text) {
        return text;
      }
      Place place = place(field);
      throw place.error(
          "the " + field + " of " + name + " must be text in quotes",
          "write " + example,
          place.line().indexOf('=') + 2);
    }
  }
}
