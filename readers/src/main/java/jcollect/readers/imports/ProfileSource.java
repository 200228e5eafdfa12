package jcollect.readers.imports;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.Privacy;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SampleBatch;
import jcollect.events.store.ProfileReader;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.annotate.Annotations;
import jcollect.readers.imports.callgrind.Callgrind;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.Importer;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.likwid.Likwid;
import jcollect.readers.imports.perfdata.PerfData;
import jcollect.readers.imports.perfstat.PerfStat;
import jcollect.readers.imports.ranks.RankFiles;
import org.jspecify.annotations.Nullable;

/** One profile as a user names it: ours or foreign, plain or gzipped, a file or {@code -}. */
public final class ProfileSource implements AutoCloseable {
  /** A pipe can be read only once, so its copy is kept for a view that reads twice. */
  private static final Map<String, Input> PIPES = new HashMap<>();

  /** What names another tool's figures in a log that has several tools'. */
  private static final Map<String, Supplier<Importer>> TOOLS =
      Map.of("#stat", PerfStat::new, "#likwid", Likwid::new);

  private final String name;
  private final ImportOptions options;
  private final @Nullable Input file;
  private final @Nullable RankFiles ranks;
  private final @Nullable Importer importer;

  /** From 1, or 0 if none was named. */
  private final int part;

  /**
   * Unless a file has that name, {@code FILE#2} names the second of a file's separate runs, and
   * {@code FILE#stat} and {@code FILE#likwid} those tools' counts in a log that has others' too.
   */
  public ProfileSource(String name, ImportOptions options) {
    this(name, options, new LatestLog());
  }

  /** The same, for a command that may name one log several times. */
  public ProfileSource(String name, ImportOptions options, LatestLog log) {
    this.name = name;
    this.options = options;
    int mark = name.lastIndexOf('#');
    boolean numbered =
        mark > 0
            && name.substring(mark).matches("#[1-9][0-9]{0,5}")
            && !Files.exists(OsText.path(name));
    part = numbered ? Integer.parseInt(name.substring(mark + 1)) : 0;
    try {
      boolean folder = Files.isDirectory(OsText.path(name));
      Optional<String> header = folder ? FileSet.perfHeaderIn(name) : Optional.empty();
      List<String> threads = header.isPresent() ? List.of() : FileSet.callgrindThreads(name);
      ranks = folder && header.isEmpty() && threads.isEmpty() ? new RankFiles(name) : null;
      if (ranks != null) {
        file = null;
        importer = null;
        return;
      }
      String whole = numbered ? name.substring(0, mark) : name;
      String suffix = whole.substring(Math.max(0, whole.lastIndexOf('#')));
      Supplier<Importer> tool =
          suffix.startsWith("#") && !Files.exists(OsText.path(whole)) ? TOOLS.get(suffix) : null;
      String path =
          !threads.isEmpty()
              ? threads.get(0)
              : header.orElse(
                  whole.substring(0, whole.length() - (tool == null ? 0 : suffix.length())));
      threads.forEach(thread -> Privacy.noteInput(OsText.path(thread)));
      Privacy.noteInput(OsText.path(path.equals("-") ? "/dev/stdin" : path));
      file = open(path, options.environment());
      importer =
          !threads.isEmpty()
              ? new Callgrind(threads.subList(1, threads.size()))
              : tool != null
                  ? tool.get()
                  : input().head().startsWith("JPROF", 1)
                      ? null
                      : log.formatOf(input()).orElse(null);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private Input input() {
    return requireNonNull(file, "a folder has no one stream");
  }

  private static synchronized Input open(String file, Environment environment) throws IOException {
    Input input = PIPES.get(file);
    if (input == null) {
      input = new Input(file, environment);
      if (input.isPipe()) {
        PIPES.put(file, input);
      }
    }
    return input;
  }

  /**
   * Whether a name is that of a profile that tells where in the code its counts lie. Only first
   * bytes are read, since it may be a long log, or a build's folder.
   */
  public static boolean hasCode(String name, Environment environment) {
    Path path = OsText.path(name);
    try {
      if (Files.isDirectory(path)) {
        Optional<String> header = FileSet.perfHeaderIn(name);
        if (header.isPresent()) {
          return hasCode(header.get(), environment);
        }
        try (Stream<Path> entries = Files.list(path)) {
          List<String> names =
              entries
                  .map(OsText::name)
                  .filter(entry -> !OsText.baseName(entry).startsWith("."))
                  .toList();
          return !names.isEmpty() && names.stream().allMatch(ProfileReader::isProfile);
        }
      }
      if (!Files.isRegularFile(path)) {
        return false;
      }
      try (Input input = new Input(name, environment)) {
        return input.head().startsWith("JPROF", 1)
            || new PerfData().recognises(input)
            || new Callgrind().recognises(input);
      }
    } catch (IOException | UserError unreadable) {
      return false;
    }
  }

  /** The runs that stay apart, if there are several and none was named. */
  public List<String> parts() {
    return part > 0 ? List.of() : allParts();
  }

  /** May be called again. The batch that {@code samples} gets is reused after it returns. */
  public Profile read(Consumer<SampleBatch> samples) {
    return read(chosenPart(), samples);
  }

  /** One of {@link #parts}, from 0. */
  public Profile read(int index, Consumer<SampleBatch> samples) {
    if (ranks != null) {
      return ranks.read(samples);
    }
    try {
      if (importer == null) {
        return ProfileReader.read(input().stream(), input().name(), samples);
      }
      ByteArrayOutputStream tables = new ByteArrayOutputStream();
      convert(importer, index, new Destination(tables, samples, options.environment()));
      return ProfileReader.read(
          new ByteArrayInputStream(tables.toByteArray()), input().name(), sums -> {});
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /**
   * Writes it as one of our own profiles, with the remarks of some logs and the sources in some
   * folders.
   */
  public void save(OutputStream out, List<String> logs, List<String> folders) {
    if (ranks != null) {
      throw new UserError(
          "cannot save " + name + " as one file",
          "it is a folder of ranks' profiles, each self-contained",
          "copy the folder");
    }
    boolean annotate = !logs.isEmpty() || !folders.isEmpty();
    try {
      if (importer == null && annotate) {
        throw new UserError(
            "cannot add sources or remarks to " + name,
            "it is already one of jcollect's profiles",
            "give -I and -remarks to the view that reads it");
      } else if (importer == null) {
        read(batch -> {});
        input().stream().transferTo(out);
      } else {
        Destination to = new Destination(out, null, options.environment());
        if (annotate) {
          Profile plain = read(batch -> {});
          Profile annotated = Annotations.afterwards(plain, logs, folders);
          to.beforeFinishing(writer -> addMore(plain, annotated, writer));
        }
        convert(importer, chosenPart(), to);
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private static void addMore(Profile plain, Profile annotated, ProfileWriter writer) {
    annotated.sources().values().stream()
        .filter(text -> !text.equals(plain.sources().get(text.path())))
        .forEach(writer::add);
    Set<Object> known = new HashSet<>(plain.build().remarks());
    known.addAll(plain.build().compilations());
    annotated.build().remarks().stream().filter(known::add).forEach(writer::add);
    annotated.build().compilations().stream().filter(known::add).forEach(writer::add);
    annotated.diagnostics().forEach(writer::add);
  }

  private void convert(Importer format, int index, Destination to) throws IOException {
    try (to) {
      if (input().size() >= 0 && input().wasCutShort()) {
        to.add(
            Diagnostic.partial("The gzip stream is cut short, so the end of the file is missing."));
      }
      // Several runs of one log may be read side by side, by one importer.
      synchronized (format) {
        format.convert(input(), index, options, to);
      }
    } catch (ArithmeticException overflow) {
      throw new UserError(
          input().name() + " is damaged",
          "a count or a sum in it passes 63 bits",
          "copy it again, or record again");
    }
  }

  private List<String> allParts() {
    try {
      if (importer == null) {
        return List.of();
      }
      synchronized (importer) {
        List<String> parts = importer.parts(input());
        return parts.size() > 1 ? parts : List.of();
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private int chosenPart() {
    List<String> parts = allParts();
    if (part > Math.max(1, parts.size()) || (part == 0 && !parts.isEmpty())) {
      String file = part == 0 ? name : name.substring(0, name.lastIndexOf('#'));
      List<String> choices =
          IntStream.range(0, parts.size())
              .mapToObj(i -> file + "#" + (i + 1) + " (" + parts.get(i) + ")")
              .toList();
      throw new UserError(
          "cannot read " + name + " as one profile",
          parts.isEmpty() ? "it holds only one" : "it holds " + parts.size() + " that stay apart",
          "name " + (parts.isEmpty() ? file : "one: " + Names.some(choices, 6)));
    }
    return Math.max(0, part - 1);
  }

  private UserError unreadable(IOException cause) {
    return new UserError(
        "cannot read " + name,
        cause instanceof EOFException ? "it is cut short" : UserError.reason(cause),
        "name a profile's file, or record one with: jcollect -dcache ./program");
  }

  @Override
  public void close() {
    try {
      if (file != null && !file.isPipe()) {
        file.close();
      }
    } catch (IOException e) {
      // It was only read.
    }
  }
}
