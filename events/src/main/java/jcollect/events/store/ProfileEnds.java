package jcollect.events.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import jcollect.events.base.UserError;
import jcollect.events.profile.Run;

/** What a profile's first and last bytes tell, however large it is. */
public final class ProfileEnds {
  private static final int LONGEST_END_CHUNK = 128;

  private ProfileEnds() {}

  /** Empty if the file is no profile, or is damaged at its start. */
  public static Optional<Run> run(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      Chunks.Chunk first = new Chunks.Input(in, "").next();
      return first != null && ChunkType.of(first.tag()) == ChunkType.RUN
          ? Optional.of(Rows.run(first.payload().row()))
          : Optional.empty();
    } catch (IOException | UserError | Damage | IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }

  /** Whether its writer has finished it. */
  public static boolean isFinished(Path file) throws IOException {
    ByteBuffer tail = ByteBuffer.allocate(LONGEST_END_CHUNK);
    try (FileChannel channel = FileChannel.open(file)) {
      channel.read(tail, Math.max(0, channel.size() - LONGEST_END_CHUNK));
    }
    return new String(tail.array(), StandardCharsets.ISO_8859_1).contains(ChunkType.END.tag());
  }
}
