package jcollect.collector.ledger;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Scratch;
import jcollect.collector.record.Engine;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Measure;
import jcollect.readers.recording.Recording;
import org.jspecify.annotations.Nullable;

/** Another engine, with companions in the program and their accounts in the profile. */
public final class LedgerEngine implements Engine {
  private static final String VARIABLE = "JCOLLECT_LEDGERS";

  private final Engine inner;
  private final List<Companion> companions;
  private final RuntimeMarks marks;
  private final List<Path> libraries = new ArrayList<>();
  private final List<String> parents = new ArrayList<>(List.of("/dev/shm"));
  private @Nullable Scratch folder;

  /** Builds what is missing before it asks for the engine, which it takes over. */
  public LedgerEngine(
      List<Companion> companions,
      RuntimeMarks marks,
      Environment environment,
      Supplier<Engine> inner) {
    this.companions = companions;
    this.marks = marks;
    companions.forEach(companion -> libraries.add(companion.ensure(environment)));
    parents.addAll(environment.temporaryFolders());
    this.inner = inner.get();
  }

  @Override
  public List<Measure> measures() {
    return inner.measures();
  }

  @Override
  public List<CacheLevel> simulatedCaches() {
    return inner.simulatedCaches();
  }

  @Override
  public List<String> changedVariables() {
    List<String> changed = new ArrayList<>(inner.changedVariables());
    companions.forEach(companion -> changed.add("LD_PRELOAD+=" + companion.library()));
    changed.add(VARIABLE + "=(a temporary folder)");
    return changed;
  }

  @Override
  public Child start(Command command, Inheritance inheritance) {
    Scratch own = new Scratch(parents);
    folder = own;
    Environment environment = command.environment().with(VARIABLE, own.name(""));
    for (Path library : libraries) {
      try {
        environment = environment.withAdded("LD_PRELOAD", OsText.name(own.preloadable(library)));
      } catch (IOException e) {
        throw new UserError("cannot write in " + own.name(""), e, "free some space there");
      }
    }
    return inner.start(new Command(command.path(), command.arguments(), environment), inheritance);
  }

  @Override
  public void collect(Child child, Recording recording) {
    Path path = requireNonNull(folder).path();
    LedgerDoubts doubts = new LedgerDoubts(path);
    Ledgers ledgers = new Ledgers(path, recording, marks, doubts);
    recording.beforeEachFlush(() -> ledgers.copy(false), () -> inner.collect(child, recording));
    boolean ended = child.hasEnded();
    ledgers.copy(true);
    doubts
        .all(companions, ended, ended && child.await().signal() != 0)
        .forEach(recording.writer()::add);
    if (!ended) {
      requireNonNull(folder).close(); // Or the rest of the run would fill it.
    }
  }

  @Override
  public void close() {
    inner.close();
    if (folder != null) {
      folder.close();
    }
  }
}
