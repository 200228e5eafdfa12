package jcollect.collector.trace;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import jcollect.collector.agent.Agent;
import jcollect.collector.launch.Libraries;
import jcollect.collector.linux.Libc;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.collector.probe.ProbeRun;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.RoutineName;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SystemPaths;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.binary.symbols.Binary.Symbol;

/**
 * {@code -trace}. Where the program is known, all that can go wrong is refused before it starts.
 * Behind a wrapper, and in libraries that are loaded later, the same is found as the agent asks,
 * and becomes a warning.
 */
public final class Tracing implements Probe {
  /** Each diverted entry makes a page of code private, and a broad choice distorts everything. */
  public static final int MAX_DIVERTED = 1000;

  private static final long TRACING = 2;
  private static final long WATCHING_THE_LOADER = 4;
  private static final int MAX_NAMES_COMPARED = 50_000;

  private final List<Wanted> names;
  private final Set<Wanted> missing = new LinkedHashSet<>();
  private final Set<Wanted> usersOwn = new HashSet<>();
  private final List<ModulePlan> usersModules = new ArrayList<>();
  private final Map<String, byte[]> plans = new HashMap<>();
  private final Map<SpanSite, Integer> numbers = new HashMap<>();
  private final List<SpanSite> sites = new CopyOnWriteArrayList<>();
  private final List<Diagnostic> warnings = new ArrayList<>();
  private boolean watchesLoader;
  private int diverted;

  public Tracing(List<String> asked) {
    names = asked.stream().map(Wanted::new).toList();
    missing.addAll(names);
  }

  /** Plans the program and its libraries, if its file is known. */
  @Override
  public synchronized List<Diagnostic> check(Optional<String> program, Environment environment) {
    boolean wholeStory = false;
    if (program.isPresent()) {
      try {
        String path = OsText.name(OsText.path(program.get()).toRealPath());
        String loader = ElfFile.open(OsText.path(path)).interpreter();
        List<String> libraries = Libraries.of(path, loader, environment, "/proc/self/cwd");
        plan(path, true, true);
        for (String library : libraries) {
          plan(library, !SystemPaths.isSystem(library), true);
        }
        // A program of the system's, such as env or mpirun, is likely to be a wrapper.
        wholeStory = !libraries.isEmpty() && !SystemPaths.isSystem(path);
      } catch (IOException | Malformed e) {
        warnings.add(unreadable(program.get(), e));
      }
    }
    watchesLoader = !missing.isEmpty();
    for (Wanted name : wholeStory ? List.copyOf(missing) : List.<Wanted>of()) {
      UserError error = notFound(name);
      if (!inlinedInto(name).isEmpty() || !mayLoadMore()) {
        throw error;
      }
      warnings.add(
          Diagnostic.note(
              name.text
                  + " is not in the program, so it is sought in the libraries that it loads."));
    }
    if (diverted > 0) {
      checkPermission();
    }
    return List.copyOf(warnings);
  }

  private boolean mayLoadMore() {
    return usersModules.stream().anyMatch(module -> module.binary.mentions("dlopen"));
  }

  @Override
  public String option() {
    return "-trace";
  }

  @Override
  public ProbeLibrary library(Environment environment) {
    return Agent.LIBRARY;
  }

  @Override
  public boolean needsAttention() {
    return true;
  }

  @Override
  public long features() {
    return TRACING | (watchesLoader ? WATCHING_THE_LOADER : 0);
  }

  @Override
  public synchronized void prepare(Path folder) throws IOException {
    for (Map.Entry<String, byte[]> plan : plans.entrySet()) {
      Map<String, Object> facts =
          Files.readAttributes(OsText.path(plan.getKey()), "unix:ino,size,lastModifiedTime");
      String key =
          String.format(
              Locale.ROOT,
              "%x-%x-%x",
              (Long) requireNonNull(facts.get("ino")),
              (Long) requireNonNull(facts.get("size")),
              ((FileTime) requireNonNull(facts.get("lastModifiedTime"))).to(TimeUnit.SECONDS));
      Files.write(folder.resolve("plan-" + key), plan.getValue());
    }
  }

  @Override
  public synchronized void answer(Path folder, String question, String path) throws IOException {
    byte[] plan = new byte[0];
    boolean system = SystemPaths.isSystem(path);
    try {
      // A wrapper's shell and tools have a main too.
      plan = system && !path.contains(".so") ? plan : plan(path, !system, false);
    } catch (IOException | Malformed e) {
      warnings.add(unreadable(path, e));
    }
    Files.move(
        Files.write(folder.resolve("answer"), plan),
        folder.resolve("plan-" + question),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private static Diagnostic unreadable(String path, Exception e) {
    String reason = e instanceof IOException io ? UserError.reason(io) : e.getMessage();
    return Diagnostic.warning("Nothing in " + path + " is traced: " + reason + ".");
  }

  private byte[] plan(String path, boolean usersFile, boolean beforehand) throws IOException {
    List<Wanted> sought =
        names.stream()
            .filter(name -> usersFile || !(usersOwn.contains(name) || name.isPattern()))
            .toList();
    ModulePlan module = new ModulePlan(path, sought, !usersFile);
    missing.removeAll(module.found.keySet());
    if (usersFile) {
      usersOwn.addAll(module.found.keySet());
      usersModules.add(module);
      warnOfInlining(module);
    }
    List<String> skipped = new ArrayList<>();
    module.found.forEach(
        (name, symbols) -> {
          for (Symbol symbol : symbols) {
            Untraceable why = module.refused.get(symbol);
            if (why != null && name.isPattern()) {
              skipped.add(symbol.routine().routine());
            } else if (why != null) {
              String problem =
                  "cannot trace " + symbol.routine().fullName() + " in " + OsText.baseName(path);
              refuse(new UserError(problem, why.observed, why.remedy), beforehand);
            }
          }
        });
    if (!skipped.isEmpty()) {
      warnings.add(
          Diagnostic.warning(
              "Not traced, as their entries cannot be diverted safely: "
                  + Names.some(skipped, 5)
                  + ". Name one by itself to learn why."));
    }
    if (diverted + module.diverted() > MAX_DIVERTED) {
      refuse(
          new UserError(
              "cannot trace so many routines",
              (diverted + module.diverted()) + " match, and the limit is " + MAX_DIVERTED,
              "name fewer, or build with -finstrument-functions, which has no limit; -elapsed"
                  + " samples every routine"),
          beforehand);
      return new byte[0];
    }
    diverted += module.diverted();
    byte[] plan = module.bytes(symbol -> number(symbol, module));
    if (beforehand) {
      plans.put(path, plan);
    }
    return plan;
  }

  private void refuse(UserError error, boolean beforehand) {
    if (beforehand) {
      throw error;
    }
    warnings.add(asWarning(error));
  }

  private static Diagnostic asWarning(UserError error) {
    return Diagnostic.warning(
        "C" + error.problem().substring(1) + ": " + error.observed() + "; " + error.remedy() + ".");
  }

  private int number(Symbol symbol, ModulePlan module) {
    Frame routine = module.binary.routineOf(symbol);
    SpanSite site =
        new SpanSite(
            SpanSite.Kind.ROUTINE,
            routine.routine(),
            routine.fullName(),
            routine.routineFile(),
            module.path);
    if (numbers.putIfAbsent(site, sites.size()) == null) {
      sites.add(site);
    }
    return requireNonNull(numbers.get(site));
  }

  /** A call that was inlined never passes the entry, unless the compiler instrumented it. */
  private void warnOfInlining(ModulePlan module) {
    List<Wanted> plain = new ArrayList<>();
    module.found.forEach(
        (name, symbols) -> {
          if (!module.instrumented.containsAll(symbols)) {
            plain.add(name);
          }
        });
    if (plain.isEmpty()) {
      return;
    }
    Map<String, Set<String>> hosts = new TreeMap<>();
    Set<String> traced = new HashSet<>();
    plain.forEach(
        name ->
            requireNonNull(module.found.get(name))
                .forEach(
                    symbol ->
                        traced.addAll(
                            RoutineName.sharers(module.binary.routineOf(symbol).fullName()))));
    for (Binary.Inlined call : inlinedCalls(module, plain)) {
      if (traced.contains(call.routine().fullName()) && !call.isOwnPart()) {
        hosts.computeIfAbsent(call.routine().routine(), key -> new TreeSet<>()).add(call.host());
      }
    }
    List<String> cases = new ArrayList<>();
    hosts.forEach((routine, into) -> cases.add(routine + " (into " + Names.some(into, 3) + ")"));
    if (!cases.isEmpty()) {
      warnings.add(
          Diagnostic.warning(
              "Some calls are not seen, because they were inlined: "
                  + Names.some(cases, 5)
                  + ". To see them all, build with -fno-inline or -finstrument-functions."));
    }
  }

  private static List<Binary.Inlined> inlinedCalls(ModulePlan module, List<Wanted> sought) {
    return module.binary.inlined(
        name -> sought.stream().anyMatch(wanted -> wanted.mayBe(name.toLowerCase(Locale.ROOT))));
  }

  private Set<String> inlinedInto(Wanted name) {
    Set<String> hosts = new TreeSet<>();
    for (ModulePlan module : usersModules) {
      name.select(inlinedCalls(module, List.of(name)), Binary.Inlined::routine, call -> "", false)
          .forEach(call -> hosts.add(call.host()));
    }
    return hosts;
  }

  private UserError notFound(Wanted name) {
    String problem = "cannot trace " + name.text;
    Set<String> hosts = inlinedInto(name);
    if (!hosts.isEmpty()) {
      return new UserError(
          problem,
          "every call of it was inlined, into " + Names.some(hosts, 3),
          "trace that instead, or use -elapsed, which sees inlined code; or rebuild with"
              + " -fno-inline, -finstrument-functions or a noinline attribute");
    }
    Set<String> known = new LinkedHashSet<>();
    List<String> stripped = new ArrayList<>();
    for (ModulePlan module : usersModules) {
      int[] left = {MAX_NAMES_COMPARED};
      module
          .binary
          .symbols(any -> left[0]-- > 0)
          .forEach(each -> known.add(each.routine().routine()));
      if (!module.binary.hasAllSymbols()) {
        stripped.add(OsText.baseName(module.path));
      }
    }
    return new UserError(
        problem,
        "no routine has that name, in the program or its libraries"
            + (stripped.isEmpty() ? "" : " (stripped: " + Names.some(stripped, 3) + ")"),
        Names.suggest(
            name.text, known, "build with -g, and see the names that jprof -by routine shows"));
  }

  @Override
  public Optional<SpanSite> site(int kind, long key, String name) {
    return kind == 0 && key < sites.size() ? Optional.of(sites.get((int) key)) : Optional.empty();
  }

  @Override
  public synchronized void warn(ProbeRun run) {
    warnings.forEach(run::say);
    missing.forEach(name -> run.say(asWarning(notFound(name))));
    List<SpanSite> idle = new ArrayList<>(sites);
    idle.removeAll(run.entered());
    idle.removeAll(AgentFaults.report(run, sites));
    idle.removeIf(site -> SystemPaths.isSystem(site.module()) && !usersOwn.isEmpty());
    boolean sawAll =
        !run.hadNoRoom(Agent.LIBRARY.name()) && !run.messages().containsKey("too-far-ahead");
    if (sawAll && !idle.isEmpty() && names.stream().noneMatch(Wanted::isPattern)) {
      run.say(
          Diagnostic.warning(
              "Traced, and never called: "
                  + Names.some(idle.stream().map(SpanSite::fullName).toList(), 5)
                  + "."));
    }
  }

  /** Throws if this kernel or container would keep the agent from changing a program's code. */
  private static void checkPermission() {
    int bytes = Libc.getpagesize();
    int fd = Libc.open(Libc.string("/proc/self/exe"), Libc.O_RDONLY | Libc.O_CLOEXEC);
    int runnable = Libc.PROT_READ | Libc.PROT_EXEC;
    long page = Libc.mmap(0, bytes, runnable, Libc.MAP_PRIVATE, fd, 0);
    boolean refused =
        page != Libc.MAP_FAILED && Libc.mprotect(page, bytes, runnable | Libc.PROT_WRITE) != 0;
    int errno = Libc.errno();
    Libc.munmap(page, bytes);
    Libc.close(fd);
    if (refused) {
      throw new UserError(
          "cannot trace here",
          "this kernel or container forbids changing code in memory (mprotect: "
              + Libc.reason(errno)
              + ")",
          AgentFaults.WITHOUT_CHANGING_CODE);
    }
  }
}
