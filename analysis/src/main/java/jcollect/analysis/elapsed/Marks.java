package jcollect.analysis.elapsed;

import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Location;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.Profile;
import jcollect.events.profile.StackNode;

/** The spans that samples fell within, as the roots of their stacks tell. */
public final class Marks {
  private Marks() {}

  /** The site that a node marks, or -1 if it is a frame. */
  static int siteOf(Profile profile, StackNode node) {
    Location location = profile.locations().get(node.location());
    boolean marks =
        profile.modules().get(location.module()).kind() == ModuleKind.SPAN
            && location.fileOffset() >= 0
            && location.fileOffset() < profile.spans().sites().size();
    return marks ? (int) location.fileOffset() : -1;
  }

  /** Takes a cell of a dataset, and a site that it fell within. */
  public interface Visitor {
    void visit(int cell, int site);
  }

  /** Visits the cells that are reported on, once for each of their sites. */
  public static void forEach(Dataset data, Visitor visitor) {
    Profile profile = data.profile();
    int[] lastMark = new int[profile.stacks().size()];
    for (int stack = 0; stack < lastMark.length; stack++) {
      StackNode node = profile.stacks().get(stack);
      lastMark[stack] =
          siteOf(profile, node) >= 0 ? stack : node.caller() >= 0 ? lastMark[node.caller()] : -1;
    }
    for (int cell = 0; cell < data.cells(); cell++) {
      int mark = data.includes(data.context(cell)) ? lastMark[data.stack(cell)] : -1;
      while (mark >= 0) {
        StackNode node = profile.stacks().get(mark);
        visitor.visit(cell, siteOf(profile, node));
        mark = node.caller() >= 0 ? lastMark[node.caller()] : -1;
      }
    }
  }
}
