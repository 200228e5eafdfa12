package jcollect.readers.remarks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.elf.MappedFaults;

/** The {@code .CCFF} section: an ELF note for each object file, holding deflated XML. */
final class CcffNotes {
  static final String SECTION = ".CCFF";
  static final int MAX_DOCUMENT_BYTES = 32 << 20;

  private static final int HEADER_BYTES = 16;
  private static final int TYPE = 0x11235813;

  private final String name;
  private final ByteBuffer section;
  private final Findings findings;
  private long budget;

  private CcffNotes(String name, byte[] bytes, Findings findings) {
    this.name = name;
    this.findings = findings;
    section = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    budget = InflationLimit.of(bytes.length);
  }

  static void read(ElfFile binary, Findings findings) {
    byte[] bytes;
    try {
      try {
        Cursor cursor = binary.read(SECTION);
        bytes = cursor.bytes(cursor.remaining());
      } finally {
        MappedFaults.deliver();
      }
    } catch (Malformed | InternalError e) {
      String cause = e instanceof Malformed ? e.getMessage() : "the file is being rewritten";
      findings.warn("cannot read the CCFF remarks in " + binary.name() + ": " + cause);
      return;
    }
    read(binary.name(), bytes, findings);
  }

  static void read(String name, byte[] section, Findings findings) {
    new CcffNotes(name, section, findings).readAll();
  }

  /** Whether these bytes begin a section that was copied out of its binary. */
  static boolean opens(byte[] head) {
    return isNote(ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN), 0);
  }

  private static boolean isNote(ByteBuffer bytes, int at) {
    return bytes.limit() - at >= HEADER_BYTES
        && bytes.getInt(at + 8) == TYPE
        && bytes.getInt(at) == 4;
  }

  /** Notes are found by their type, so that a wrong length in one does not hide the next. */
  private void readAll() {
    int at = 0;
    while (at < section.limit()) {
      if (section.get(at) == 0) {
        at++;
        continue;
      }
      try {
        if (!isNote(section, at)) {
          throw new IOException("its header is wrong");
        }
        at = readNote(at);
      } catch (IOException damage) {
        findings.warn(
            "skipped the damaged CCFF note at byte "
                + at
                + " of the section in "
                + name
                + ": "
                + damage.getMessage()
                + "; to get its remarks, compile that file again");
        do {
          at++;
        } while (at < section.limit() && !isNote(section, at));
      }
    }
  }

  private int readNote(int at) throws IOException {
    int from = at + HEADER_BYTES;
    int length = section.getInt(at + 4);
    if (length < 0 || length > section.limit() - from) {
      throw new IOException("it runs past the end of the section");
    }
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(section.array(), from, length);
      CcffDocument.read(inflate(inflater), findings);
      return from + (int) inflater.getBytesRead();
    } catch (DataFormatException e) {
      throw new IOException("it does not inflate", e);
    } finally {
      inflater.end();
    }
  }

  private byte[] inflate(Inflater inflater) throws IOException, DataFormatException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    byte[] piece = new byte[1 << 13];
    while (!inflater.finished()) {
      if (budget < 0) {
        throw new IOException(InflationLimit.EXCEEDED);
      }
      long before = inflater.getBytesRead();
      int count = inflater.inflate(piece);
      budget -= count + inflater.getBytesRead() - before;
      if (count == 0 && !inflater.finished()) {
        throw new IOException("it is cut short");
      }
      if (out.size() + count > MAX_DOCUMENT_BYTES) {
        throw new IOException("it inflates to more than 32 MB");
      }
      out.write(piece, 0, count);
    }
    return out.toByteArray();
  }
}
