package jcollect.analysis.source;

import static jcollect.analysis.source.OutlineTest.outline;
import static jcollect.analysis.source.OutlineTest.routines;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Outlines against clang's syntax tree, and of huge or damaged sources. */
class OutlineIT {
  @TempDir Path folder;

  @Test
  void loopsOfCppAreThoseInClangsSyntaxTree() throws IOException {
    Path file = Shell.ROOT.resolve("test-data/loops/shapes.cpp");
    String text = Files.readString(file);
    Set<String> expected = new TreeSet<>();
    collect(
        JsonParser.parseString(
            Shell.output(
                folder, "clang++ -std=c++17 -w -fsyntax-only -Xclang -ast-dump=json " + file)),
        text,
        expected);
    assertEquals(10, expected.size(), expected.toString());
    for (String variant : List.of(text, "\ufeff" + text.replace("\n", "\r\n"))) {
      Outline outline = outline("shapes.cpp", variant);
      assertEquals(
          expected,
          outline.loops().stream()
              .map(loop -> loop.line() + "-" + loop.lastLine())
              .collect(Collectors.toSet()));
      assertEquals("Grid:5-7 operator():8-12 branches:16-63 last:70-79", routines(outline));
    }
  }

  private static void collect(JsonElement node, String text, Set<String> loops) {
    JsonObject object = node.getAsJsonObject();
    if (object.has("kind")
        && object.get("kind").getAsString().matches("(For|While|Do|CXXForRange)Stmt")) {
      loops.add(
          Stream.of("begin", "end")
              .map(
                  end ->
                      object.getAsJsonObject("range").getAsJsonObject(end).get("offset").getAsInt())
              .map(
                  offset ->
                      Long.toString(
                          1 + text.substring(0, offset).chars().filter(c -> c == '\n').count()))
              .collect(Collectors.joining("-")));
    }
    if (object.has("inner")) {
      object.getAsJsonArray("inner").forEach(child -> collect(child, text, loops));
    }
  }

  @Test
  @Timeout(120)
  void nestingOfAnyDepthNeedsNoStack() {
    int depth = 100_000;
    for (Outline outline :
        List.of(
            outline("a.c", "void f() {\n" + "for (;;) if (x)\n".repeat(depth) + "y;\n}\n"),
            outline(
                "a.c",
                "#if A\n".repeat(depth) + "void f() {\n" + "while (x) {\n".repeat(depth),
                2 * depth),
            outline("a.f90", "do i = 1, 2\n".repeat(depth) + "end do\n".repeat(depth)))) {
      assertEquals(Outline.MAX_DEPTH, outline.loops().size());
    }
  }

  @Test
  void mangledSourcesGiveLoopsThatNest() throws IOException {
    Random random = new Random(4);
    for (Path file :
        List.of(
            Shell.ROOT.resolve("test-data/loops/shapes.cpp"),
            Shell.WORKLOADS.resolve("mgrid.f90"))) {
      String original = Files.readString(file);
      for (int round = 0; round < 1500; round++) {
        StringBuilder text =
            new StringBuilder(original.substring(0, 1 + random.nextInt(original.length())));
        for (int edits = random.nextInt(30); edits > 0; edits--) {
          text.setCharAt(
              random.nextInt(text.length()),
              "\n\n\t#\\'\"(){}&!;:=/* 1".charAt(random.nextInt(20)));
        }
        Outline outline =
            outline(round % 4 == 0 ? "a.f" : file.toString(), text.toString(), random.nextInt(200));
        for (Loop loop : outline.loops()) {
          assertTrue(
              loop.firstLine() >= 1
                  && loop.line() <= loop.lastLine()
                  && loop.lastLine() <= outline.lineCount(),
              text::toString);
          outline
              .parent(loop)
              .ifPresent(
                  parent -> assertTrue(parent.holds(loop.line()) && parent.holds(loop.lastLine())));
        }
      }
    }
  }
}
