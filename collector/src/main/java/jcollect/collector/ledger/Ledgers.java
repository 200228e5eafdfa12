package jcollect.collector.ledger;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import jcollect.events.base.UserError;
import jcollect.events.profile.Account;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.ProcessImage;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.recording.FileIdentity;
import jcollect.readers.recording.Recording;

/** Copies the ledgers of one run into its profile, again and again as they grow. */
final class Ledgers implements ProfileWriter.Watcher {
  private final Path folder;
  private final Recording recording;
  private final RuntimeMarks marks;
  private final Places places;
  private final LedgerDoubts doubts;
  private final Map<Integer, Map<String, Integer>> processesByPid = new HashMap<>();
  private final Map<List<Integer>, Integer> contexts = new HashMap<>();
  private final Map<Integer, Integer> threadCounts = new HashMap<>();
  private final Map<Path, List<Written>> written = new HashMap<>();

  private record Written(long serial, Account account) {}

  Ledgers(Path folder, Recording recording, RuntimeMarks marks, LedgerDoubts doubts) {
    this.folder = folder;
    this.recording = recording;
    this.marks = marks;
    this.doubts = doubts;
    places = new Places(folder, recording);
    recording.paths().nameSitesBy(places::name);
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

  /** With {@code last}, whatever is still going on is cut off. */
  void copy(boolean last) {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "ledger-*")) {
      List<Path> all = new ArrayList<>();
      files.forEach(all::add);
      // Their names have the thread's ID, then the time.
      all.sort(Comparator.comparing(path -> path.toString().replaceFirst(".*-", "")));
      for (Path path : all) {
        copy(path, last);
      }
    } catch (IOException e) {
      recording
          .writer()
          .add(
              Diagnostic.partial(
                  "Some regions and calls are missing: the agent's files in "
                      + folder.getParent()
                      + " cannot be read ("
                      + UserError.reason(e)
                      + ")."));
    }
  }

  private void copy(Path path, boolean last) throws IOException {
    long now = System.nanoTime();
    LedgerFile file = LedgerFile.read(path).orElse(null);
    int context = file == null ? -1 : context(file, last);
    if (file == null || context < 0) {
      return;
    }
    OptionalLong ended = marks.endOf(file.pid(), file.createdNanos());
    if (ended.isPresent() && ended.getAsLong() > now) {
      file = LedgerFile.read(path).orElse(file);
    }
    List<Written> before = written.computeIfAbsent(path, unseen -> new ArrayList<>());
    for (int i = 0; i < file.entries().size(); i++) {
      Account account = account(file, file.entries().get(i), context, ended.orElse(now));
      if (i == before.size()) {
        before.add(new Written(recording.writer().add(account), account));
      } else if (!before.get(i).account().equals(account)) {
        recording.writer().replace(before.get(i).serial(), account);
        before.set(i, new Written(before.get(i).serial(), account));
      }
    }
    if (last || ended.isPresent()) {
      doubts.add(file);
      written.remove(path);
      Files.delete(path);
    }
  }

  /** The kernel's word of a thread may be a second late. At the end, one is made if need be. */
  private int context(LedgerFile file, boolean last) {
    Map<String, Integer> images = processesByPid.getOrDefault(file.pid(), Map.of());
    Integer process = images.get(file.program());
    if (process == null && last) {
      process =
          images.isEmpty()
              ? recording.addProcess(file.pid(), file.program())
              : Collections.max(images.values());
    }
    Integer context = process == null ? null : contexts.get(List.of(process, file.tid()));
    if (process != null && context == null && last) {
      return recording
          .writer()
          .add(new Context(process, threadCounts.getOrDefault(process, 0), file.tid()));
    }
    return context == null ? -1 : context;
  }

  private Account account(LedgerFile file, LedgerFile.Entry entry, int context, long endNanos) {
    Account.Kind kind = entry.kind();
    List<Long> amounts = new ArrayList<>(entry.amounts());
    long count = entry.count();
    long open = entry.since() == 0 ? 0 : Math.max(0, endNanos - entry.since());
    amounts.set(entry.running(), amounts.get(entry.running()) + open);
    if (entry.untimedSince() != 0 && entry.untimed() != entry.running()) {
      long moved = Math.max(0, endNanos - entry.untimedSince());
      amounts.set(entry.untimed(), amounts.get(entry.untimed()) + moved);
      amounts.set(entry.running(), amounts.get(entry.running()) - moved);
    }
    amounts.replaceAll(amount -> Math.max(0, amount));
    if (kind == Account.Kind.RUNTIME) {
      amounts.set(Account.TIME, Math.max(0, endNanos - file.processBeganNanos()));
    } else if (kind == Account.Kind.CALL && entry.since() != 0) {
      amounts.set(Account.LEAST, count++ == 0 ? open : Math.min(open, amounts.get(Account.LEAST)));
      amounts.set(Account.MOST, Math.max(open, amounts.get(Account.MOST)));
    }
    while (!amounts.isEmpty() && amounts.get(amounts.size() - 1) == 0) {
      amounts.remove(amounts.size() - 1);
    }
    boolean ofRegion = kind == Account.Kind.TEAM || kind == Account.Kind.MEMBER;
    int location = entry.place() == 0 ? -1 : places.location(entry.place());
    if (ofRegion && location < 0) {
      location = recording.location(recording.code(FileIdentity.special(CodeModule.UNKNOWN), 0), 0);
    }
    return new Account(
        kind,
        context,
        ofRegion ? places.region(entry.place()) : -1,
        location,
        entry.name(),
        Math.max(0, (int) (kind == Account.Kind.TEAM ? entry.index() / 2 : entry.index())),
        count,
        List.copyOf(amounts));
  }
}
