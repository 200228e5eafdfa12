package jcollect.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Profile;
import jcollect.events.store.ProfileReader;
import jcollect.events.store.ProfileWriter;

/** Gives a saved profile an ending that a test could not bring about at will. */
final class Endings {
  private static final String TAG = "END ";

  private Endings() {}

  static void change(Path file, UnaryOperator<Ending> change) {
    Profile profile = ProfileReader.read(file.toString(), samples -> {});
    ByteArrayOutputStream empty = new ByteArrayOutputStream();
    new ProfileWriter(empty, profile.run(), List.of(), List.of())
        .finish(change.apply(profile.ending().orElseThrow()));
    String donor = empty.toString(ISO_8859_1);
    try {
      String saved = Files.readString(file, ISO_8859_1);
      Files.writeString(
          file,
          saved.substring(0, saved.lastIndexOf(TAG)) + donor.substring(donor.lastIndexOf(TAG)),
          ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
