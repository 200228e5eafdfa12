package jcollect.analysis.naming;

import java.util.List;
import jcollect.events.profile.DataObject;

/**
 * Data as reports name it: a variable, a stack, or what one line allocates for one variable.
 *
 * @param name never empty. Where the source shows no variable, it says where the data comes from.
 * @param kind a word of {@link DataObject.Kind}, or empty for counts that are of no data
 * @param origin the line that allocates it; or its module, with an offset if that is all there is
 * @param role what stays the same when the program is edited and built again
 * @param bytes of its largest block, or 0
 * @param reach the most bytes that it can have had at one time
 */
public record DataArray(
    String name,
    String kind,
    String origin,
    String role,
    boolean isVariable,
    long bytes,
    long reach) {
  /** Instructions, times, and samples without an address. */
  public static final DataArray NONE =
      new DataArray("[no address]", "", "", "[no address]", false, 0, 0);

  public boolean isStatic() {
    return kind.equals(DataObject.Kind.STATIC.word());
  }

  /** In a sentence. */
  public String quoted() {
    return isVariable ? "`" + name + "`" : name;
  }

  /** With other blocks of the same name. */
  DataArray with(DataArray other) {
    return new DataArray(
        name, kind, origin, role, isVariable, Math.max(bytes, other.bytes), reach + other.reach);
  }

  /** What tells it from other arrays. */
  public List<String> identity() {
    return List.of(name, kind, origin);
  }
}
