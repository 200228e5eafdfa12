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
import jcollect.events.profile.Amount;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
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

  private record Written(int serial, SpanTotal total) {}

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
      SpanTotal total = total(file, file.entries().get(i), context, ended.orElse(now));
      if (i == before.size()) {
        before.add(new Written(recording.writer().add(total), total));
      } else if (!before.get(i).total().equals(total)) {
        recording.writer().replace(before.get(i).serial(), total);
        before.set(i, new Written(before.get(i).serial(), total));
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

  private SpanTotal total(LedgerFile file, LedgerFile.Entry entry, int context, long endNanos) {
    SpanSite.Kind kind = entry.kind();
    List<Long> amounts = new ArrayList<>(entry.amounts());
    long count = entry.count();
    long open = entry.since() == 0 ? 0 : Math.max(0, endNanos - entry.since());
    amounts.set(entry.running(), amounts.get(entry.running()) + open);
    if (entry.untimedSince() != 0 && entry.untimed() != entry.running()) {
      long moved = Math.max(0, endNanos - entry.untimedSince());
      amounts.set(entry.untimed(), amounts.get(entry.untimed()) + moved);
      amounts.set(entry.running(), amounts.get(entry.running()) - moved);
    }
    SpanTotal total =
        SpanTotal.of(site(entry), context)
            .with(
                entry.names(), amounts.stream().mapToLong(amount -> Math.max(0, amount)).toArray())
            .with(kind == SpanSite.Kind.RANK ? Amount.JOB_SIZE : Amount.COUNT, count);
    if (kind == SpanSite.Kind.RUNTIME) {
      return total.with(Amount.SUM, Math.max(0, endNanos - file.processBeganNanos()));
    } else if (kind == SpanSite.Kind.CALL && entry.since() != 0) {
      return total
          .with(Amount.COUNT, count + 1)
          .with(Amount.MIN, count == 0 ? open : Math.min(open, total.get(Amount.MIN)))
          .with(Amount.MAX, Math.max(open, total.get(Amount.MAX)));
    }
    return total;
  }

  private SpanSite site(LedgerFile.Entry entry) {
    SpanSite.Kind kind = entry.kind();
    int location = entry.place() == 0 ? -1 : places.location(entry.place());
    if (kind.isOfRegion() && location < 0) {
      location = recording.location(recording.code(FileIdentity.special(CodeModule.UNKNOWN), 0), 0);
    }
    SpanSite site =
        kind.isOfRegion()
            ? places.region(entry.place()).as(kind)
            : SpanSite.named(kind, entry.name());
    return site.at(
        location,
        Math.max(0, (int) (kind == SpanSite.Kind.TEAM ? entry.index() / 2 : entry.index())));
  }
}
