package jcollect.collector.probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Frame;
import jcollect.events.profile.FrameKind;
import jcollect.events.profile.Location;
import jcollect.events.profile.SpanSite;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;

/**
 * What the places of modules.c stand for. Each has a message, which is a name, or else an
 * instruction's offset, inode and path.
 */
public final class Places {
  private static final Pattern INSTRUCTION =
      Pattern.compile("(\\p{XDigit}{1,15}) (\\p{XDigit}{1,16}) (.*)", Pattern.DOTALL);

  private final Path folder;
  private final Recording recording;
  private final Map<String, Found> known = new HashMap<>();

  /** The location is -1 if there is none. */
  private record Found(int location, String name, String fullName, String file, String module) {}

  Places(Path folder, Recording recording) {
    this.folder = folder;
    this.recording = recording;
    recording.paths().nameSitesBy(this::name);
  }

  /** The index of its instruction's location, or -1. */
  public int location(long place) {
    return find(Long.toHexString(place)).location();
  }

  /** The region whose body is there. */
  public SpanSite region(long place) {
    return recording
        .paths()
        .listed(SpanSite.named(SpanSite.Kind.PARALLEL, Long.toHexString(place)));
  }

  /** Gives a mark its name; any other site keeps its own. */
  private SpanSite name(SpanSite site) {
    if (site.kind().family() != SpanSite.Family.RUNTIME_MARK) {
      return site;
    }
    Found found = find(site.name());
    return new SpanSite(site.kind(), found.name(), found.fullName(), found.file(), found.module());
  }

  private Found find(String number) {
    return known.computeIfAbsent(number, this::lookUp);
  }

  private Found lookUp(String number) {
    String text;
    try {
      text = OsText.name(Files.readSymbolicLink(folder.resolve("place-" + number)));
    } catch (IOException inNoFile) {
      text = CodeModule.UNKNOWN;
    }
    Matcher parts = INSTRUCTION.matcher(text);
    if (!parts.matches()) {
      return new Found(-1, text, text, "", "");
    }
    MappedCode code =
        recording.codeNamed(parts.group(3), Long.parseUnsignedLong(parts.group(2), 16));
    long offset = Long.parseLong(parts.group(1), 16);
    int index = recording.location(code, offset);
    Location location = recording.locate(code, offset);
    List<Frame> frames = location.frames();
    String module = FrameKind.inModule(OsText.baseName(code.path()));
    // A body's first instruction may be that of a routine that it inlines.
    Frame frame = frames.isEmpty() ? Frame.UNNAMED : frames.get(frames.size() - 1);
    String where =
        frame.line() > 0
            ? OsText.baseName(frame.file()) + ":" + frame.line()
            : "0x" + parts.group(1);
    // gcc can give two bodies one line, so the symbol tells them apart.
    return new Found(
        index,
        (frame.routine().isEmpty() ? module : frame.routine()) + "@" + where,
        (frame.fullName().isEmpty() ? module : frame.fullName())
            + "@"
            + where
            + " "
            + location.symbol(),
        frame.file(),
        code.path());
  }
}
