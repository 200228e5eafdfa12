package jcollect.events.profile;

import java.util.List;
import java.util.Locale;

/**
 * A variable, a thread's stack, or all the blocks that one chain of calls allocated.
 *
 * @param name a variable's, as the source has it; what the kernel calls a mapping; or empty
 * @param module the file that holds a variable, or empty
 * @param offset a variable's address in that file; a mapping's address, where it has no calls; or a
 *     stack's thread, which is -1 for several
 * @param bytes of its largest block
 * @param calls the locations of the calls that led to the allocator, innermost first
 */
public record DataObject(
    Kind kind,
    String name,
    String module,
    long offset,
    long bytes,
    long totalBytes,
    long blocks,
    List<Integer> calls) {
  /** In the order of {@code ObjectKind} in the simulator's data.h. */
  public enum Kind {
    UNEXPLAINED,
    STATIC,
    HEAP,
    MAPPED,
    STACK;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static DataObject unexplained() {
    return new DataObject(Kind.UNEXPLAINED, "", "", 0, 0, 0, 0, List.of());
  }

  public static DataObject variable(String name, String module, long address, long bytes) {
    return new DataObject(Kind.STATIC, name, module, address, bytes, bytes, 1, List.of());
  }

  /** With one more block. */
  public DataObject grownBy(long more) {
    return new DataObject(
        kind, name, module, offset, Math.max(bytes, more), totalBytes + more, blocks + 1, calls);
  }
}
