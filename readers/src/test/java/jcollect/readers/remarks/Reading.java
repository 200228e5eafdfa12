package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jcollect.events.profile.Remark;
import jcollect.testing.Shell;

/** All that one reading gave. */
record Reading(List<Remark> remarks, RemarkFiles.Found found) {
  static Reading of(Path path) {
    return of(path, file -> true);
  }

  static Reading of(Path path, Predicate<String> wanted) {
    List<Remark> remarks = new ArrayList<>();
    return new Reading(remarks, RemarkFiles.read(path.toString(), wanted, remarks::add));
  }

  static Reading of(Path folder, String text) {
    return of(folder, text.getBytes(UTF_8));
  }

  static Reading of(Path folder, byte[] bytes) {
    try {
      return of(Files.write(folder.resolve("input"), bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A file under ../shared/data; the test is skipped where that is absent. */
  static Path shared(String name) {
    Path data = Shell.ROOT.resolve("../shared/data");
    assumeTrue(
        Files.isDirectory(data), "other people's logs are in ../shared/data, which is absent");
    return data.resolve(name);
  }

  static String fixture(String name) {
    try {
      return Files.readString(Shell.ROOT.resolve("test-data/remarks").resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Remark> at(String file, int line) {
    return remarks.stream().filter(r -> r.file().endsWith(file) && r.line() == line).toList();
  }

  List<String> gistsAt(String file, int line) {
    return at(file, line).stream()
        .map(r -> r.gist().text())
        .filter(gist -> !gist.isEmpty())
        .toList();
  }

  /** A line for each remark: "file:line routine". */
  String places() {
    return lines(r -> true, r -> (r.file() + ":" + r.line() + " " + r.routine()).strip());
  }

  /** A line for each remark that has a gist: "file:line kind subject gist". */
  String digest() {
    return lines(
        r -> !r.gist().isEmpty(),
        r ->
            String.join(
                " ",
                r.file() + ":" + r.line(),
                r.kind().word(),
                r.subject().name(),
                r.gist().text()));
  }

  String texts() {
    return lines(r -> true, Remark::text);
  }

  String warnings() {
    return found.warnings().stream().map(w -> w.text() + "\n").collect(Collectors.joining());
  }

  private String lines(Predicate<Remark> chosen, Function<Remark, String> shown) {
    return remarks.stream()
        .filter(chosen)
        .map(r -> shown.apply(r) + "\n")
        .collect(Collectors.joining());
  }
}
