package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.Privacy;
import jcollect.events.text.GzipStream;
import jcollect.events.text.Utf8;
import jcollect.readers.binary.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/** Walks folders, and gives each file to the reader that its first bytes call for. */
final class Inputs {
  private static final int HEAD_BYTES = 512;
  private static final int MAX_PIPED_BINARY_BYTES = 128 << 20;

  private final Findings findings;

  Inputs(Findings findings) {
    this.findings = findings;
  }

  void read(String name) throws IOException {
    Path path = OsText.path(name);
    if (Files.isDirectory(path)) {
      readFolder(path);
    } else {
      readFile(name, path, true);
    }
  }

  /** In order of name, leaving out sources, hidden folders and links to folders. */
  private void readFolder(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
      listing.forEach(entries::add);
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
    Collections.sort(entries);
    for (Path entry : entries) {
      String name = OsText.name(entry);
      String base = OsText.baseName(name);
      try {
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) && !base.startsWith(".")) {
          readFolder(entry);
        } else if (Files.isRegularFile(entry) && !isSource(base)) {
          readFile(name, entry, false);
        }
      } catch (IOException e) {
        findings.warn("cannot read remarks from " + name + ": " + UserError.reason(e));
      }
    }
  }

  private static boolean isSource(String name) {
    return SourceNames.isUnit(name) || (name.indexOf('.') > 0 && SourceNames.isHeader(name));
  }

  private void readFile(String name, Path path, boolean named) throws IOException {
    Privacy.noteInput(path);
    try (PushbackInputStream in = peekable(Files.newInputStream(path))) {
      String head = head(in);
      if (head.startsWith("\177ELF")) {
        readBinary(name, path, in, named);
      } else if (CcffNotes.opens(head.getBytes(ISO_8859_1))) {
        CcffNotes.read(name, whole(in), findings);
      } else if (head.startsWith("RMRK")) {
        findings.warn(
            name
                + " holds LLVM's remarks as a bitstream, which is not read; compile with"
                + " -fsave-optimization-record=yaml");
      } else {
        readText(name, in, head.startsWith(GzipStream.MAGIC), named);
      }
    }
  }

  private void readBinary(String name, Path path, InputStream in, boolean named)
      throws IOException {
    ElfFile binary;
    try {
      binary = Files.isRegularFile(path) ? ElfFile.open(path) : ElfFile.of(name, whole(in));
    } catch (IOException e) {
      if (named) {
        throw e;
      }
      return;
    }
    if (binary.has(CcffNotes.SECTION)) {
      CcffNotes.read(binary, findings);
    }
  }

  /** Damage part of the way through is a warning, and the remarks before it are kept. */
  private void readText(String name, InputStream raw, boolean gzipped, boolean named) {
    try (PushbackInputStream in =
        peekable(Utf8.of(gzipped ? new GzipStream(raw, InflationLimit::of) : raw))) {
      String head = head(in);
      if (!named && head.indexOf(0) >= 0) {
        return;
      }
      if (GccRecords.opens(head)) {
        new GccRecords(in, findings).read();
      } else {
        new Log(name, in, findings).read();
      }
    } catch (GzipStream.TooLarge e) {
      warnOfDamage(name, InflationLimit.EXCEEDED);
    } catch (EOFException e) {
      warnOfDamage(name, "it ends too soon");
    } catch (IOException e) {
      warnOfDamage(name, e.getMessage());
    }
  }

  private void warnOfDamage(String name, @Nullable String cause) {
    findings.warn(
        "some remarks in " + name + " may be missing: " + cause + "; make the file again");
  }

  private static PushbackInputStream peekable(InputStream in) {
    return new PushbackInputStream(in, HEAD_BYTES) {
      /** Decoders ask this, and asking a pipe throws. */
      @Override
      public int available() {
        return 0;
      }
    };
  }

  /** The first bytes, a character for each; they are left to be read again. */
  private static String head(PushbackInputStream in) throws IOException {
    byte[] head = in.readNBytes(HEAD_BYTES);
    in.unread(head);
    return new String(head, ISO_8859_1);
  }

  private static byte[] whole(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_PIPED_BINARY_BYTES);
    if (in.read() >= 0) {
      throw new IOException("more than 128 MB can be read only from an ELF file on disk");
    }
    return bytes;
  }
}
