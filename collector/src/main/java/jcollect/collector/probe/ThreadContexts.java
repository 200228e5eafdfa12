package jcollect.collector.probe;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Context;
import jcollect.events.profile.ProcessImage;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.recording.Recording;

/**
 * Finds the profile's context for the thread that wrote a file. The engine adds contexts, and may
 * hear of a thread a second late, or never. So one is made here only at the last copy.
 */
public final class ThreadContexts implements ProfileWriter.Watcher {
  private final Recording recording;
  private final Map<Integer, Map<String, Integer>> processesByPid = new HashMap<>();
  private final Map<List<Integer>, Integer> contexts = new HashMap<>();
  private final Map<Integer, Integer> threadCounts = new HashMap<>();

  ThreadContexts(Recording recording) {
    this.recording = recording;
    recording.writer().watch(this);
  }

  @Override
  public void added(int index, ProcessImage process) {
    processesByPid
        .computeIfAbsent(process.pid(), pid -> new HashMap<>())
        .put(process.program(), index);
  }

  @Override
  public void added(int index, Context context) {
    contexts.put(List.of(context.process(), context.tid()), index);
    threadCounts.merge(context.process(), 1, Integer::sum);
  }

  /**
   * A thread's context, or -1 if it is not known yet. If the engine has another name for the
   * program, the process's latest stands for it in the end.
   */
  public int ofThread(int pid, String program, int tid, boolean last) {
    Map<String, Integer> images = processesByPid.getOrDefault(pid, Map.of());
    Integer process = images.get(program);
    if (process == null && last) {
      process =
          images.isEmpty() ? recording.addProcess(pid, program) : Collections.max(images.values());
    }
    Integer context = process == null ? null : contexts.get(List.of(process, tid));
    if (process != null && context == null && last) {
      return recording
          .writer()
          .add(new Context(process, threadCounts.getOrDefault(process, 0), tid));
    }
    return context == null ? -1 : context;
  }

  /** The same for a process's first thread, whose program is added in the end if it is unknown. */
  public int ofProcess(int pid, String program, boolean last) {
    if (last && !processesByPid.getOrDefault(pid, Map.of()).containsKey(program)) {
      recording.addProcess(pid, program);
    }
    return ofThread(pid, program, pid, last);
  }
}
