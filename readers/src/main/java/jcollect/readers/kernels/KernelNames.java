package jcollect.readers.kernels;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.profile.Frame;
import jcollect.readers.binary.symbols.ForeignNames;

/** The routines and lines that compilers put into the names of kernels. */
public final class KernelNames {
  private static final int MAX_LENGTH = 4096;
  private static final Pattern OPENACC = Pattern.compile("_([0-9]{1,8})_gpu(?:_+red)?(?=$|\\()");
  private static final Pattern OPENMP =
      Pattern.compile("nvkernel_(.+)_F[0-9]+L([0-9]{1,8})_[0-9]+_?");

  private final ForeignNames names = new ForeignNames();

  /** A kernel's name as the source would have it, with its parameters. */
  public String readable(String name) {
    return name.startsWith("_Z") ? names.of(name, "").fullName() : name;
  }

  /** A routine that a runtime has named, at a line of a file. */
  public Frame routine(String name, String file, int line) {
    return name.isEmpty()
        ? new Frame("", "", file, file, line, 0)
        : names.of(name, file).at(file, line);
  }

  /** Where a kernel comes from. One that was written by hand is a routine of its own. */
  public Frame place(String kernel) {
    String name = readable(kernel);
    if (name.length() > MAX_LENGTH) {
      return routine(name, "", 0);
    }
    Matcher found = OPENACC.matcher(name);
    if (found.find() && found.start() > 0) {
      return routine(
          name.substring(0, found.start()) + name.substring(found.end()),
          "",
          Integer.parseInt(found.group(1)));
    }
    if (found.usePattern(OPENMP).matches()) {
      return routine(found.group(1), "", Integer.parseInt(found.group(2)));
    }
    int outlined = name.indexOf("$_omp_fn$");
    return routine(outlined > 0 ? name.substring(0, outlined) : name, "", 0);
  }

  /** What is the same in a kernel's symbol and in its declaration. */
  String identity(String kernel) {
    String name = readable(kernel);
    return (name.endsWith(")") ? names.of(name, "").fullName() : name).replace(" ", "");
  }
}
