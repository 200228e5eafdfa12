package jcollect.readers.annotate;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import jcollect.events.store.ProfileReader;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A search of a folder that {@code -I} names says where it stopped. */
class SearchLimitsTest {
  @TempDir Path folder;

  private String said(int mostFiles) {
    SourceSearch search =
        new SourceSearch(
            ProfileReader.read(Shell.ROOT + "/test-data/profiles/format-1.out", none -> {}),
            List.of(folder.toString()),
            mostFiles);
    search.complete(Set.of("/no/such.c"));
    return search.diagnostics().stream()
        .map(Object::toString)
        .filter(text -> text.contains("limit"))
        .reduce("", String::concat);
  }

  @Test
  void inDepthAndInNumber() throws IOException {
    Path deepest = Files.createDirectories(folder.resolve("d/".repeat(19)));
    Files.createFile(deepest.resolve("a.c"));
    assertEquals("", said(SourceSearch.MAX_ENTRIES));
    Files.createDirectory(deepest.resolve("d"));
    assertContains(said(SourceSearch.MAX_ENTRIES), "20 levels");
    assertContains(said(2), "limit of 2 files");
  }
}
