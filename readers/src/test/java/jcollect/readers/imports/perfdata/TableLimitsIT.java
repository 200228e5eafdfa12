package jcollect.readers.imports.perfdata;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.carrotsearch.hppc.IntArrayList;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import jcollect.events.base.UserError;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Location;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import jcollect.events.store.ProfileReader;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.binary.space.AddressSpace;
import jcollect.readers.imports.foreign.ImportedRun;
import jcollect.readers.imports.meaning.Meaning;
import jcollect.readers.perf.Sample;
import jcollect.readers.recording.FileIdentity;
import org.junit.jupiter.api.Test;

/** The limits that only a recording of hundreds of megabytes would reach. */
class TableLimitsIT {
  private final Processes processes = new Processes();
  private final Places places = new Places(null);

  private static void assertRefused(int count, IntConsumer step, String said) {
    assertContains(
        assertThrows(UserError.class, () -> IntStream.range(0, count).forEach(step)).getMessage(),
        said);
  }

  private int place(int number) {
    return places.find(new AddressSpace<>(), Sample.PERF_RECORD_MISC_KERNEL, -1L - number);
  }

  @Test
  void threads() {
    assertRefused(2_000_002, tid -> processes.context(processes.of(1), tid), "2000000 threads");
  }

  @Test
  void processes() {
    assertRefused(500_002, processes::of, "500000 processes");
  }

  @Test
  void mappings() {
    Code code = new Code(FileIdentity.of("/a", "", 0), 0, false);
    for (int i = 0; i < 3000; i++) {
      processes.map(0, i, 1, 0, code);
    }
    assertRefused(
        1001,
        child -> {
          processes.fork(child + 1, child + 1, 0);
          processes.map(child + 1, 5000, 1, 0, code);
        },
        "3000000 mappings");
  }

  @Test
  void instructions() {
    assertRefused(2_000_001, this::place, "2000000 different instructions");
  }

  @Test
  void stacks() throws IOException {
    IntArrayList frames = IntArrayList.from(new int[1000]);
    for (int i = 0; i <= 4000; i++) {
      frames.set(999, place(i));
      places.stack(frames, false);
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ProfileWriter writer =
        new ProfileWriter(
            file,
            new ImportedRun("perf.data", "perf").ledBy("e"),
            List.of(new Meaning("", "", Unit.EVENTS, "", "").counted("e", Scope.USER)),
            List.of());
    writer.add(new Location(writer.add(new CodeModule("/a", "")), 0, "", List.of()));
    places.writeStacks(writer, new int[places.count()]);
    writer.finish(Ending.UNKNOWN);
    assertContains(
        ProfileReader.read(new ByteArrayInputStream(file.toByteArray()), "p", none -> {})
            .diagnostics()
            .toString(),
        "over 4000000 different stacks");
  }

  @Test
  void samplesThatWaitForTheirCallers() {
    DeferredStacks deferred = new DeferredStacks();
    int[] released = {0};
    for (int i = 0; i <= DeferredStacks.MAX_WAITING; i++) {
      deferred.hold(7, 1, frames -> released[0]++);
    }
    assertEquals(DeferredStacks.MAX_WAITING + 1, released[0]);
    assertEquals(released[0], deferred.finish());
  }
}
