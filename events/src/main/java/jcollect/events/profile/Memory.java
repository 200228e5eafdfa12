package jcollect.events.profile;

import java.util.List;

/**
 * What {@code -arrays} adds. Samples name their objects through {@link StackNode#object}.
 *
 * @param accesses empty unless simulated
 */
public record Memory(List<DataObject> objects, List<Access> accesses) {
  public static final Memory NONE = new Memory(List.of(), List.of());
}
