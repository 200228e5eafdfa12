package jcollect.readers.binary.dwarf;

import java.util.function.Predicate;
import jcollect.readers.binary.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/** Finds the other files that debug information refers to, and reports those that are missing. */
public interface Companions {
  /** The file into which dwz moved what several files shared. */
  @Nullable ElfFile supplement(ElfFile debugFile);

  /** A split unit's {@code .dwo} file: the first candidate that passes the test. */
  @Nullable ElfFile splitFile(String name, String compilationFolder, Predicate<ElfFile> matches);
}
