package jcollect.collector.repeat;

import java.util.List;
import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.record.Engine;
import jcollect.events.profile.Measure;
import jcollect.readers.recording.Recording;

/**
 * The engine that measures nothing: a run has only the times that the kernel reports at its end.
 */
final class Stopwatch implements Engine {
  @Override
  public List<Measure> measures() {
    return List.of();
  }

  @Override
  public Child start(Command command, Inheritance inheritance) {
    return Child.start(command, inheritance, () -> {});
  }

  @Override
  public void collect(Child child, Recording recording) {}

  @Override
  public void close() {}
}
