package jcollect.analysis.query;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/**
 * The one name of each thread, such as "rank 2, thread 3 (OpenMP 1)". It has the number that {@code
 * -thread} takes, and its number in OpenMP's teams where that is another: an MPI library's own
 * threads come between them.
 */
public final class ThreadNames {
  private static final int SEVERAL = -1;

  private final Dataset data;
  private final boolean hasSeveralProcesses;
  private final BitSet threaded = new BitSet();
  private final Map<Context, Integer> teamNumbers = new HashMap<>();

  public ThreadNames(Dataset data) {
    this.data = data;
    hasSeveralProcesses = data.selection().processCount() > 1;
    for (Context context : data.profile().contexts()) {
      if (context.thread() > 0) {
        threaded.set(context.process());
      }
    }
    for (SpanTotal total : data.profile().spans().totals()) {
      if (total.site().kind() == SpanSite.Kind.MEMBER) {
        teamNumbers.merge(
            data.profile().contexts().get(total.context()),
            total.site().index(),
            (one, other) -> one.equals(other) ? one : SEVERAL);
      }
    }
  }

  /** What a thread's process is called. */
  public String ofProcess(Context context) {
    ProcessImage process = data.profile().processes().get(context.process());
    return process.rank() >= 0
        ? "rank " + process.rank()
        : OsText.baseName(process.program())
            + (process.isUnsampled() || process.pid() < 0 ? "" : " " + process.pid());
  }

  public String of(Context context) {
    boolean isRank = data.selection().rankOf(context) >= 0;
    if (data.selection().isUnsampled(context)) {
      return (isRank ? ofProcess(context) + ", " : "") + CodeModule.NOT_SAMPLED;
    } else if (!isRank && !hasSeveralProcesses) {
      return inProcess(context);
    }
    return ofProcess(context) + (threaded.get(context.process()) ? ", " + inProcess(context) : "");
  }

  /** Where its process is named beside it. */
  public String inProcess(Context context) {
    int inTeams = teamNumbers.getOrDefault(context, SEVERAL);
    return context.tid() < 0
        ? "all threads"
        : "thread "
            + context.thread()
            + (inTeams == SEVERAL || inTeams == context.thread()
                ? ""
                : " (OpenMP " + inTeams + ")");
  }
}
