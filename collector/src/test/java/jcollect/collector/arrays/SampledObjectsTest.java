package jcollect.collector.arrays;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.store.ProfileReader;
import jcollect.events.store.ProfileWriter;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

class SampledObjectsTest {
  @Test
  void chainsBeyondTheLimitAreUnexplainedWithAWarning() throws IOException {
    Profile any = ProfileReader.read(Shell.ROOT + "/test-data/fuzz/arrays.out", samples -> {});
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ProfileWriter writer = new ProfileWriter(file, any.run(), any.measures(), List.of());
    int module = writer.add(new CodeModule("/a", ""));
    for (int offset = 0; offset < 1000; offset++) {
      writer.add(new Location(module, offset, "", List.of()));
    }
    SampledObjects objects = new SampledObjects(writer);
    int last = 0;
    for (int i = 0; i <= 100_000; i++) {
      last = objects.allocated(DataObject.Kind.HEAP, List.of(i / 1000, i % 1000), 4096).getAsInt();
    }
    assertEquals(objects.unexplained(), last);
    writer.flush();
    Profile read =
        ProfileReader.read(new ByteArrayInputStream(file.toByteArray()), "p", samples -> {});
    assertContains(read.diagnostics().toString(), "Over 100,000 chains");
  }
}
