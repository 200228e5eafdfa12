package jcollect.events.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcollect.events.profile.Amount;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Frame;
import jcollect.events.profile.JobRank;
import jcollect.events.profile.Location;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Span totals come back from a file as they were last written, in any release's chunks. */
class SpanTotalRowsTest {
  private static final SpanSite REGION = SpanSite.named(SpanSite.Kind.PARALLEL, "solve");
  private static final Ending ENDING = new Ending(0, 0, 10, 8, 1);

  /** With one thread, one location and one site. */
  private static ProfileWriter begin(OutputStream out) {
    ProfileWriter writer =
        new ProfileWriter(out, ProfileFileTest.RUN, List.of(ProfileFileTest.TIME), List.of());
    writer.add(new Context(writer.add(new ProcessImage(7, "/f/a", true)), 0, 7));
    writer.add(new Location(writer.add(new CodeModule("/f/a", "")), 0, "", List.of()));
    writer.add(REGION);
    writer.flush();
    return writer;
  }

  private static Profile read(byte[] bytes) throws IOException {
    return ProfileReader.read(new ByteArrayInputStream(bytes), "p", samples -> {});
  }

  private static SpanTotal any(Random random) {
    Supplier<String> text = () -> List.of("", "a", "b c", "\u00e9\udcff").get(random.nextInt(4));
    List<SpanSite.Kind> kinds = List.of(SpanSite.Kind.values());
    SpanSite.Kind kind = kinds.get(random.nextInt(kinds.size()));
    Frame place = new Frame(text.get(), text.get(), text.get(), text.get(), random.nextInt(99), 0);
    int location = kind.isOfRegion() ? 0 : random.nextInt(2) - 1;
    SpanTotal total =
        SpanTotal.of(
            new SpanSite(
                kind,
                text.get(),
                place,
                text.get(),
                location,
                random.nextInt(9),
                text.get(),
                text.get(),
                text.get()),
            0);
    for (Amount amount : Amount.values()) {
      total =
          random.nextInt(4) > 0
              ? total
              : total.with(amount, random.nextLong() >> random.nextInt(64));
    }
    return total.with(Amount.JOB_SIZE, random.nextInt(3));
  }

  @Property(tries = 20)
  void everyFlushHoldsTheLatestOfEachTotal(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Path path = Files.createTempFile("totals", ".out");
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
      ProfileWriter writer = begin(Channels.newOutputStream(file));
      writer.keepCheckpointsIn(() -> file);
      Map<Integer, SpanTotal> latest = new LinkedHashMap<>();
      for (int step = 1; step <= 200; step++) {
        SpanTotal total = any(random);
        if (latest.size() < 20) {
          latest.put(writer.add(total), total);
        } else {
          int serial = List.copyOf(latest.keySet()).get(random.nextInt(latest.size()));
          if (random.nextInt(30) == 0) {
            writer.withdraw(serial);
            latest.remove(serial);
          } else {
            writer.replace(serial, total);
            latest.put(serial, total);
          }
        }
        if (step % 25 == 0) {
          writer.flush();
          assertEquals(
              List.copyOf(latest.values()), read(Files.readAllBytes(path)).spans().totals());
        }
      }
    } finally {
      Files.delete(path);
    }
  }

  @Property(tries = 20)
  void aFileThatIsCutShortHoldsTheFirstTotals(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ProfileWriter writer = begin(out);
    int head = out.size();
    List<SpanTotal> written = Stream.generate(() -> any(random)).limit(10).toList();
    for (SpanTotal total : written) {
      writer.add(total);
      writer.flush();
    }
    writer.finish(ENDING);
    Profile cut = read(Arrays.copyOf(out.toByteArray(), random.nextInt(head, out.size())));
    assertTrue(cut.isPartial());
    assertEquals(written.subList(0, cut.spans().totals().size()), cut.spans().totals());
  }

  private static Encoder row(Object... fields) {
    Encoder out = new Encoder();
    for (Object field : fields) {
      if (field instanceof String text) {
        out.text(text);
      } else {
        out.number((Integer) field);
      }
    }
    return out;
  }

  private static void chunk(ByteArrayOutputStream out, String tag, Encoder... rows)
      throws IOException {
    Encoder payload = new Encoder();
    Stream.of(rows).forEach(payload::row);
    Chunks.write(out, tag, payload.toArray());
  }

  private static Profile with(String tag, Encoder... rows) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    begin(out);
    chunk(out, tag, rows);
    return read(out.toByteArray());
  }

  @Test
  void kindsAndAmountsOfALaterVersionAreSkipped() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new ProfileWriter(out, ProfileFileTest.RUN, List.of(ProfileFileTest.TIME), List.of());
    chunk(out, "STRS", row(""), row("API"), row("LATER"), row("COUNT"));
    chunk(out, "PROC", Rows.of(new ProcessImage(7, "/f/a", true)));
    chunk(out, "CTXT", Rows.of(new Context(0, 0, 7)));
    chunk(
        out, "STOT", row(0, 2, 0), row(1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 9, 3, 5));
    assertEquals(
        List.of(SpanTotal.of(SpanSite.named(SpanSite.Kind.API, ""), 0).with(Amount.COUNT, 5)),
        read(out.toByteArray()).spans().totals());
  }

  @Test
  void olderAccountsGetNamesForTheirAmountsAndGiveTheRank() throws IOException {
    Profile profile =
        with(
            "acct",
            row(0, "LAUNCH", 0, 0, 0, "job", 3, 8, 0),
            row(1, "TEAM", 1, 1, 1, "", 4, 1, 1, 10),
            row(1, "TEAM", 1, 1, 1, "", 4, 2, 2, 70, 60),
            row(2, "PEER", 1, 0, 0, "", 5, 6, 2, 800, 30));
    assertEquals(Optional.of(new JobRank(3, 8, "job")), profile.jobRank());
    assertEquals(3, profile.processes().get(0).rank());
    assertEquals(
        List.of(
            SpanTotal.of(REGION.as(SpanSite.Kind.TEAM).at(0, 4), 0)
                .with(List.of(Amount.COUNT, Amount.SUM, Amount.BUSIEST), 2, 70, 60),
            SpanTotal.of(SpanSite.named(SpanSite.Kind.PEER, "").at(-1, 5), 0)
                .with(List.of(Amount.COUNT, Amount.BYTES, Amount.SUM), 6, 800, 30)),
        profile.spans().totals());
  }

  @Test
  void olderRowsOfAGpuAddUpAndThoseOfAThreadReplaceOneAnother() throws IOException {
    Encoder kernel =
        row(
            "KERNEL", "k", "f", "f", "", "", 9, "", "0", "7", 0, 2, 30, 10, 20, -1, -1, -1, -1, -1,
            1, 4, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0);
    List<SpanTotal> kernels = with("gput", kernel, kernel).spans().totals();
    SpanTotal both = kernels.get(0).plus(kernels.get(1));
    assertEquals(
        List.of(4L, new SpanTimes(60, 10, 20), SpanTimes.NONE, "1-4"),
        List.of(both.count(), both.device(), both.host(), both.grid().text()));

    Function<Integer, Encoder> until =
        end -> row(0, 0, 1, end, end, end, end, -1, 0, 0, 0, 0, end, 0, end, 0, 0, 0, 0, 0);
    assertEquals(
        List.of(SpanTotal.ofSpan(REGION, 0, 0, 9).with(Amount.BYTES, 0)),
        with("stot", until.apply(5), until.apply(9)).spans().totals());
  }
}
