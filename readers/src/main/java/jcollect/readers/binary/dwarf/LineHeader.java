package jcollect.readers.binary.dwarf;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import jcollect.readers.binary.elf.Cursor;
import org.jspecify.annotations.Nullable;

/** A line program's parameters and its table of files (DWARF 5, section 6.2.4). */
final class LineHeader {
  static final LineHeader NONE = new LineHeader();

  private static final int DW_LNCT_path = 1;
  private static final int DW_LNCT_directory_index = 2;
  private static final int DW_LNCT_MD5 = 5;
  private static final int MD5_BYTES = 16;
  private static final int MAX_FILES = 1 << 20;

  private record Entry(String name, long folder, String md5) {
    Entry(String name, long folder) {
      this(name, folder, "");
    }
  }

  Cursor program = Cursor.empty("no line program");
  int instructionLength;
  int lineBase;
  int lineRange = 1;
  int opcodeBase;
  byte[] operandCounts = new byte[0];

  private final List<Entry> folders = new ArrayList<>();
  private final List<Entry> files = new ArrayList<>();
  private @Nullable Tables unread;
  private SourcePaths spelling = new SourcePaths();
  private Map<String, String> checksums = Map.of();
  private String compilationFolder = "";
  private @Nullable String[] paths = new String[0];

  /** Where the tables of folders and files lie, and how to read them. */
  private record Tables(Cursor in, Encoding encoding, Sections sections, @Nullable Unit unit) {
    String string(int form, long value) {
      return form == Encoding.DW_FORM_string
          ? in.at(value).string()
          : unit != null ? unit.string(form, value) : sections.string(form, value);
    }
  }

  private LineHeader() {}

  LineHeader(Unit unit, Cursor section) {
    compilationFolder = unit.root().string(Dw.DW_AT_comp_dir);
    readTables(readParameters(unit.sections, unit, section));
  }

  /**
   * The table at the cursor, without its unit. Its files are read when one is asked for. Before
   * DWARF 5 only the unit knows the compilation folder, so their paths may be relative.
   */
  LineHeader(Sections sections, Cursor section) {
    unread = readParameters(sections, null, section);
  }

  private Tables readParameters(Sections sections, @Nullable Unit unit, Cursor section) {
    spelling = sections.owner.paths;
    checksums = sections.owner.checksums;
    int offsetSize = Encoding.offsetSizeAt(section);
    program = Encoding.takeTable(section);
    int version = Encoding.readVersion(program);
    int addressSize = version == 5 ? program.u16() & 0xff : 0;
    Cursor in = program.take(program.unsigned(offsetSize));
    instructionLength = in.u8();
    in.skip(version >= 4 ? 2 : 1);
    lineBase = (byte) in.u8();
    lineRange = in.u8();
    opcodeBase = in.u8();
    if (lineRange == 0) {
      throw in.malformed("a line range of 0");
    }
    operandCounts = in.bytes(opcodeBase - 1L);
    return new Tables(in, new Encoding(version, offsetSize, addressSize), sections, unit);
  }

  private void readTables(Tables tables) {
    unread = null;
    if (tables.encoding().version() == 5) {
      readEntries(tables, folders);
      readEntries(tables, files);
      if (compilationFolder.isEmpty() && !folders.isEmpty()) {
        compilationFolder = folders.get(0).name();
      }
    } else {
      readOldEntries(tables.in());
    }
    paths = new String[files.size()];
  }

  /** The path of a file, or empty if there is none with this number. */
  String path(long number) {
    if (unread != null) {
      readTables(unread);
    }
    if (number < 0 || number >= paths.length) {
      return "";
    }
    String path = paths[(int) number];
    if (path == null) {
      path = pathOf(files.get((int) number));
      paths[(int) number] = path;
      if (!files.get((int) number).md5().isEmpty()) {
        checksums.putIfAbsent(path, files.get((int) number).md5());
      }
    }
    return path;
  }

  long heapBytes() {
    return 96L * (folders.size() + files.size());
  }

  private String pathOf(Entry file) {
    if (file.name().isEmpty()) {
      return "";
    }
    boolean known = file.folder() >= 0 && file.folder() < folders.size();
    String folder = known ? folders.get((int) file.folder()).name() : "";
    // Folder 0 is the compilation folder itself, which -fdebug-prefix-map can make relative.
    if (file.folder() != 0 || !folder.equals(compilationFolder)) {
      folder = SourcePaths.join(compilationFolder, folder);
    }
    return spelling.normalise(SourcePaths.join(folder, file.name()));
  }

  /** Before DWARF 5, entry 0 of each table is implied. */
  private void readOldEntries(Cursor in) {
    folders.add(new Entry(compilationFolder, 0));
    for (String name = in.string(); !name.isEmpty(); name = in.string()) {
      add(in, folders, new Entry(name, 0));
    }
    files.add(new Entry("", 0));
    for (String name = in.string(); !name.isEmpty(); name = in.string()) {
      add(in, files, new Entry(name, in.uleb()));
      in.uleb(); // time
      in.uleb(); // size
    }
  }

  private static void readEntries(Tables tables, List<Entry> entries) {
    Cursor in = tables.in();
    int[] contents = new int[in.u8()];
    int[] forms = new int[contents.length];
    for (int i = 0; i < contents.length; i++) {
      contents[i] = (int) in.uleb();
      forms[i] = (int) in.uleb();
    }
    for (long left = in.uleb(); left != 0; left--) {
      String name = "";
      long folder = 0;
      String md5 = "";
      for (int i = 0; i < contents.length; i++) {
        if (contents[i] == DW_LNCT_MD5 && forms[i] == Encoding.DW_FORM_data16) {
          // An assembler that has sums for only some files writes zeros for the others.
          md5 = HexFormat.of().formatHex(in.bytes(MD5_BYTES));
          md5 = md5.equals("00".repeat(MD5_BYTES)) ? "" : md5;
          continue;
        }
        long value = tables.encoding().read(in, forms[i]);
        if (contents[i] == DW_LNCT_path) {
          name = tables.string(forms[i], value);
        } else if (contents[i] == DW_LNCT_directory_index) {
          folder = value;
        }
      }
      add(in, entries, new Entry(name, folder, md5));
    }
  }

  private static void add(Cursor in, List<Entry> entries, Entry entry) {
    if (entries.size() == MAX_FILES) {
      throw in.malformed("more than " + MAX_FILES + " files in a unit");
    }
    entries.add(entry);
  }
}
