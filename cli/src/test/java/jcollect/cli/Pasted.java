package jcollect.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.testing.Csv;
import jcollect.testing.Shell;

/** Gives jprof another tool's text, within the test's own process. */
record Pasted(Path folder) {
  static String fixture(String name) throws IOException {
    return Files.readString(Shell.ROOT.resolve("test-data/" + name));
  }

  /** In the words, @ stands for the text's file. */
  InProcess run(String text, String words) throws IOException {
    String file = Files.writeString(folder.resolve("pasted"), text).toString();
    return InProcess.jprof(
        Stream.of(words.split(" ")).map(word -> word.replace("@", file)).toList());
  }

  /** All that it printed, with single blanks. */
  String said(String text, String words) throws IOException {
    InProcess result = run(text, words);
    return (result.out() + result.err()).replaceAll("\\s+", " ");
  }

  /** Some columns of each row of its CSV. */
  List<String> rows(String text, String words, String columns) throws IOException {
    InProcess result = run(text, words + " -format csv");
    assertEquals(0, result.status(), result.err());
    return Csv.rows(result.out()).stream()
        .map(row -> Stream.of(columns.split(",")).map(row::get).collect(Collectors.joining("|")))
        .toList();
  }
}
