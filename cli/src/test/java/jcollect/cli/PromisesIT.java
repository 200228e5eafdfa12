package jcollect.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.testing.Csv;
import jcollect.testing.Shell;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a release offered keeps working, and what it saved keeps opening. */
class PromisesIT extends Workbench {
  private static final Path KEPT = Shell.ROOT.resolve("test-data/promises");
  private static final boolean UPDATE = Boolean.getBoolean("golden.update");

  @BeforeEach
  void copyTheSavedFiles() {
    output("cp $ROOT/test-data/promises/*.{out,toml} .");
  }

  @Test
  void theSavedProfilesHaveEveryTypeOfChunk() throws IOException {
    Set<String> saved = new TreeSet<>();
    for (String name : output("ls *.out").split("\n")) {
      ByteBuffer file =
          ByteBuffer.wrap(Files.readAllBytes(folder.resolve(name))).order(ByteOrder.LITTLE_ENDIAN);
      for (int at = 12; at < file.limit(); at += 20 + file.getInt(at + 4)) {
        saved.add(new String(file.array(), at, 4, StandardCharsets.US_ASCII));
      }
    }
    assertEquals(
        tags("events/src/main/java/jcollect/events/store/ChunkType.java", "\\(\"(....)\"\\)"),
        saved);
    assertEquals(
        saved, tags("docs/profile-format.md", "(?m)^(?:\\| )?`(....)` (?:\\||is a count)"));
  }

  private static Set<String> tags(String file, String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(Shell.ROOT.resolve(file)))
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Test
  void savedFilesGiveTheirReportsAndTheInterfaceOnlyGrows() throws IOException {
    Map<String, Set<String>> offered = new LinkedHashMap<>();
    Offered.options(folder)
        .forEach((command, all) -> offered.put("options of " + command, new LinkedHashSet<>(all)));
    for (Map<String, String> row :
        Csv.rows(output("jcollect -list-events -cpu skylake -format csv"))) {
      offered
          .computeIfAbsent("built-in " + row.get("kind") + "s", kind -> new LinkedHashSet<>())
          .add(row.get("name"));
    }
    for (String view : List.of("", " compare sampled.out", " openmp", " gpu")) {
      Set<String> keys = new LinkedHashSet<>();
      addKeys(
          "", JsonParser.parseString(output("jprof" + view + " sampled.out -format json")), keys);
      offered.put("keys of jprof" + view.replace(" sampled.out", ""), keys);
    }
    try (Stream<Path> reports = Files.list(KEPT.resolve("reports"))) {
      for (Path report : reports.sorted().toList()) {
        String command = Files.readAllLines(report).get(0);
        offered.put("columns of " + command, checkReport(report, command));
      }
    }
    // Their rows are judgements, which may get better.
    for (String command : List.of("jprof advise simulated.out", "jprof reuse simulated.out")) {
      offered.put(
          "columns of " + command, Csv.rows(output(command + " -format csv")).get(0).keySet());
    }
    checkListing(offered);
  }

  /** Returns the columns that it has now. */
  private Set<String> checkReport(Path report, String command) throws IOException {
    String printed = output(command + " -format csv");
    if (UPDATE && Files.readAllLines(report).size() == 1) {
      Files.writeString(report, command + "\n" + printed);
    }
    List<Map<String, String>> expected = Csv.rows(Files.readString(report).split("\n", 2)[1]);
    List<Map<String, String>> rows = Csv.rows(printed);
    assertFalse(expected.isEmpty() || rows.isEmpty(), command);
    Set<String> columns = new LinkedHashSet<>(rows.get(0).keySet());
    rows.forEach(row -> row.keySet().retainAll(expected.get(0).keySet()));
    assertEquals(expected, rows, command);
    return columns;
  }

  private static void addKeys(String path, JsonElement value, Set<String> keys) {
    if (value.isJsonObject() && !path.equals("rows.")) {
      for (Map.Entry<String, JsonElement> member : value.getAsJsonObject().entrySet()) {
        keys.add(path + member.getKey());
        addKeys(path + member.getKey() + ".", member.getValue(), keys);
      }
    } else if (value.isJsonArray()) {
      value.getAsJsonArray().forEach(item -> addKeys(path, item, keys));
    }
  }

  private static void checkListing(Map<String, Set<String>> offered) throws IOException {
    Path listing = KEPT.resolve("interface.txt");
    Map<String, Set<String>> listed = new LinkedHashMap<>();
    for (String line : Files.readAllLines(listing)) {
      int colon = line.lastIndexOf(": ");
      listed.put(
          line.substring(0, colon), Set.copyOf(List.of(line.substring(colon + 2).split(" "))));
    }
    assertEquals(List.of(), lacking(listed, offered), "a release offered these, so they must stay");
    if (UPDATE) {
      Files.writeString(
          listing,
          offered.entrySet().stream()
              .map(each -> each.getKey() + ": " + String.join(" ", each.getValue()) + "\n")
              .collect(Collectors.joining()));
    } else {
      assertEquals(List.of(), lacking(offered, listed), "add these with -Dgolden.update=true");
    }
  }

  private static List<String> lacking(
      Map<String, Set<String>> wanted, Map<String, Set<String>> in) {
    List<String> lacking = new ArrayList<>();
    wanted.forEach(
        (subject, names) ->
            names.stream()
                .filter(name -> !in.getOrDefault(subject, Set.of()).contains(name))
                .forEach(name -> lacking.add(subject + ": " + name)));
    return lacking;
  }
}
