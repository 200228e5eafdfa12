package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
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
import jcollect.readers.binary.elf.ElfFile;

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
        readText(name, in, head.startsWith("\037\213"), named);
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
    try (PushbackInputStream in = peekable(gzipped ? new Inflated(raw) : raw)) {
      String head = head(in);
      if (head.startsWith("\377\376") || head.startsWith("\376\377")) {
        readPlain(name, peekable(new Recoded(new InputStreamReader(in, UTF_16))));
      } else if (named || head.indexOf(0) < 0) {
        readPlain(name, in);
      }
    } catch (IOException e) {
      String cause = e instanceof EOFException ? "it ends too soon" : e.getMessage();
      findings.warn(
          "some remarks in " + name + " may be missing: " + cause + "; make the file again");
    }
  }

  private void readPlain(String name, PushbackInputStream in) throws IOException {
    String head = head(in);
    if (GccRecords.opens(head.startsWith("\357\273\277") ? head.substring(3) : head)) {
      new GccRecords(in, findings).read();
    } else {
      new Log(name, in, findings).read();
    }
  }

  private static PushbackInputStream peekable(InputStream in) {
    return new PushbackInputStream(in, HEAD_BYTES) {
      /** Asking a pipe throws; and if the answer is none, gzip looks for no further member. */
      @Override
      public int available() {
        return 1;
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

  /** A reader's text, as UTF-8. */
  static final class Recoded extends InputStream {
    private final BufferedReader reader;
    private final char[] chars = new char[1 << 13];
    private ByteBuffer bytes = ByteBuffer.allocate(0);

    Recoded(Reader reader) {
      this.reader = new BufferedReader(reader);
    }

    @Override
    public int read() throws IOException {
      return fill() ? bytes.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, bytes.remaining());
      bytes.get(into, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      if (!bytes.hasRemaining()) {
        int count = Math.max(reader.read(chars, 0, chars.length - 1), 0);
        if (count > 0 && Character.isHighSurrogate(chars[count - 1])) {
          count += Math.max(reader.read(chars, count, 1), 0);
        }
        bytes = UTF_8.encode(CharBuffer.wrap(chars, 0, count));
      }
      return bytes.hasRemaining();
    }
  }
}
