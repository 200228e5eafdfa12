package jcollect.collector.arrays;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/** {@code -arrays} in a sampled run. Without it, static variables are still told apart. */
public final class HeapProbe implements Probe {
  public static final ProbeLibrary LIBRARY =
      ProbeLibrary.of("heap", "heap", "heap", "heap.c", "-fno-builtin", "-static-libgcc");

  private @Nullable HeapRing ring;

  /** The warning for a run without it. */
  public static Diagnostic absent(String why) {
    return Diagnostic.warning("-arrays names only static variables here: " + why + ".");
  }

  /** For the sampler to read, once this has been added to a run. */
  public HeapRing ring() {
    return requireNonNull(ring);
  }

  @Override
  public String option() {
    return "-arrays";
  }

  @Override
  public ProbeLibrary library(Environment environment) {
    return LIBRARY;
  }

  @Override
  public Loading loading() {
    return Loading.PRELOADED_FIRST;
  }

  @Override
  public Diagnostic unavailable(UserError why) {
    return absent(why.observed());
  }

  @Override
  public void prepare(Path folder) throws IOException {
    ring = new HeapRing(folder);
  }

  @Override
  public Diagnostic notLoaded() {
    return absent("the program is static or setuid, or was started without LD_PRELOAD");
  }

  @Override
  public void close() {
    if (ring != null) {
      ring.close();
    }
  }
}
