package jcollect.readers.binary.symbols;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import jcollect.events.base.OsText;
import jcollect.readers.binary.dwarf.Companions;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/** Finds a binary's debug files where GDB looks for them, and never takes another build's. */
final class DebugFiles implements Companions {
  private final ElfFile binary;
  private final String root;
  private final List<String> others;
  private final Supplier<Optional<String>> lastResort;
  private final Warnings warnings;

  /** The root is the system's folder of debug files. */
  DebugFiles(
      ElfFile binary,
      String root,
      List<String> others,
      Supplier<Optional<String>> lastResort,
      Warnings warnings) {
    this.others = others;
    this.lastResort = lastResort;
    this.binary = binary;
    this.root = root;
    this.warnings = warnings;
  }

  /** The separate debug file, by build ID or by {@code .gnu_debuglink}. */
  @Nullable ElfFile separate() {
    List<String> candidates = byBuildId(binary.buildId());
    others.stream()
        .filter(other -> Files.isRegularFile(OsText.path(other)))
        .forEach(candidates::add);
    Cursor link = binary.read(".gnu_debuglink");
    long crc = -1;
    String folder = folderOf(binary);
    if (link.hasMore() && !folder.isEmpty()) {
      String name = link.string();
      link.skip(-link.position() & 3);
      crc = link.u32();
      candidates.addAll(List.of(folder + name, folder + ".debug/" + name, root + folder + name));
      candidates.remove(folder + OsText.baseName(binary.name()));
    }
    long wantedCrc = crc;
    boolean hasId = !binary.buildId().isEmpty();
    Predicate<ElfFile> matches =
        file ->
            (hasId && !file.buildId().isEmpty())
                ? file.buildId().equals(binary.buildId())
                : file.crc32() == wantedCrc;
    String check = hasId ? "build ID" : "CRC";
    ElfFile found = first(candidates, matches, check);
    return found != null ? found : first(lastResort.get().stream().toList(), matches, check);
  }

  @Override
  public @Nullable ElfFile supplement(ElfFile debugFile) {
    Link link = Link.in(debugFile);
    List<String> candidates = byBuildId(link.id());
    candidates.add(link.name().startsWith("/") ? link.name() : folderOf(debugFile) + link.name());
    Predicate<ElfFile> matches =
        file -> link.id().equals(file.has(".debug_sup") ? Link.in(file).id() : file.buildId());
    ElfFile found = first(candidates, matches, "build ID");
    if (found == null) {
      warnings.add(
          "supplement",
          debugFile.name()
              + " keeps part of its debug information in "
              + link.name()
              + ", which is missing, so inlined routines may have no names; install the whole debug"
              + " package.");
    }
    return found;
  }

  @Override
  public @Nullable ElfFile splitFile(
      String name, String compilationFolder, Predicate<ElfFile> matches) {
    String recorded =
        name.startsWith("/") || compilationFolder.isEmpty() ? name : compilationFolder + "/" + name;
    String folder = folderOf(binary);
    String near = recorded.startsWith("/") ? recorded : folder + recorded;
    ElfFile found =
        first(List.of(near, folder + name, folder + OsText.baseName(name)), matches, "DWO ID");
    if (found == null) {
      warnings.add(
          "split",
          binary.name()
              + " was built with -gsplit-dwarf and "
              + recorded
              + " is missing, so inlined code counts toward its caller; restore the .dwo files, or"
              + " build without that option.");
    }
    return found;
  }

  private List<String> byBuildId(String id) {
    List<String> paths = new ArrayList<>();
    if (id.length() > 2) {
      paths.add(root + "/.build-id/" + id.substring(0, 2) + "/" + id.substring(2) + ".debug");
    }
    return paths;
  }

  /** Rejected candidates matter to the user only if no other is taken. */
  private @Nullable ElfFile first(
      List<String> candidates, Predicate<ElfFile> matches, String check) {
    String rejection = "";
    for (String candidate : candidates) {
      Path path = OsText.path(candidate);
      if (!Files.exists(path)) {
        continue;
      }
      try {
        ElfFile file = ElfFile.open(path);
        if (matches.test(file)) {
          return file;
        }
        rejection = candidate + " has the " + check + " of another build";
      } catch (IOException e) {
        rejection = candidate + " is unreadable or not an ELF file";
      }
    }
    if (!rejection.isEmpty()) {
      warnings.add(
          "rejected " + check,
          "The debug file "
              + rejection
              + ", and was ignored; put the one made with "
              + binary.name()
              + " there.");
    }
    return null;
  }

  /** The real folder with its final slash, or empty for an image that is no file. */
  private static String folderOf(ElfFile file) {
    String name = file.name();
    if (!name.startsWith("/")) {
      return "";
    }
    try {
      name = OsText.name(OsText.path(name).toRealPath());
    } catch (IOException deleted) {
      // Its debug file may still lie beside where it was.
    }
    return name.substring(0, name.lastIndexOf('/') + 1);
  }

  /** What {@code .gnu_debugaltlink} or DWARF 5's {@code .debug_sup} says of a supplement. */
  private record Link(String name, String id) {
    static Link in(ElfFile file) {
      boolean standard = file.has(".debug_sup");
      Cursor in = file.read(standard ? ".debug_sup" : ".gnu_debugaltlink");
      in.skip(standard ? 3 : 0);
      String name = in.string();
      long length = standard ? in.uleb() : in.remaining();
      return new Link(name, HexFormat.of().formatHex(in.bytes(Math.min(length, 256))));
    }
  }
}
