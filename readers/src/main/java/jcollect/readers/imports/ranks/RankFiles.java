package jcollect.readers.imports.ranks;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.Privacy;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RankSet;
import jcollect.events.profile.SampleBatch;
import jcollect.events.store.ProfileReader;

/** The profiles in a folder that belong to its latest run, and what is amiss with the rest. */
public final class RankFiles {
  /** A profile says whose it is before anything else, so this much nearly always tells. */
  private static final int HEAD_BYTES = 32 << 10;

  /** Without a job's name, ranks that start this far apart are taken for another run's. */
  private static final long ONE_LAUNCH_MILLIS = 600_000;

  private final String folder;
  private final List<Diagnostic> warnings = new ArrayList<>();
  private final List<RankFile> members;
  private final RankClocks clocks;

  /** Throws if there is no rank's profile in it. */
  public RankFiles(String folder) {
    this.folder = folder;
    List<RankFile> all = new ArrayList<>();
    List<String> others = new ArrayList<>();
    try (Stream<Path> files = Files.list(OsText.path(folder))) {
      for (Path path : files.sorted().toList()) {
        String name = OsText.baseName(OsText.name(path));
        String file = folder.replaceFirst("/*$", "/") + name;
        if (!name.startsWith(".")
            && !name.endsWith(".old")
            && (name.endsWith(".jprof") || ProfileReader.isProfile(file))) {
          head(file).ifPresentOrElse(all::add, () -> others.add(name));
        }
      }
    } catch (IOException e) {
      throw new UserError("cannot read " + folder, e, "check its permissions");
    }
    if (all.isEmpty()) {
      throw new UserError(
          "cannot read " + folder,
          "it is a folder, and has no profiles of ranks"
              + (others.isEmpty() ? "" : ", only " + Names.some(others, 4)),
          "name a profile's file, or record ranks with: mpirun jcollect PROGRAM");
    }
    if (!others.isEmpty()) {
      warnings.add(
          Diagnostic.warning(
              "Left out, as unreadable or no rank's: " + Names.some(others, 6) + "."));
    }
    members = latestRun(all);
    clocks = new RankClocks(members);
    members.forEach(member -> Privacy.noteInput(OsText.path(member.name())));
  }

  private static Optional<RankFile> head(String file) {
    try (InputStream in = Files.newInputStream(OsText.path(file))) {
      Optional<RankFile> found = Optional.empty();
      byte[] head = in.readNBytes(HEAD_BYTES);
      try {
        found = member(file, ProfileReader.read(new ByteArrayInputStream(head), file, batch -> {}));
      } catch (UserError longCommandLine) {
        // The whole file decides.
      }
      return found.isPresent() ? found : member(file, ProfileReader.read(file, batch -> {}));
    } catch (IOException | UserError unreadable) {
      return Optional.empty();
    }
  }

  private static Optional<RankFile> member(String file, Profile profile) {
    return profile
        .jobRank()
        .map(
            launch ->
                new RankFile(
                    file, launch, profile.run().host().name(), profile.run().startEpochMillis()));
  }

  private List<RankFile> latestRun(List<RankFile> all) {
    all.sort(Comparator.comparingLong(member -> -member.startMillis()));
    RankFile latest = all.get(0);
    List<RankFile> kept = new ArrayList<>();
    BitSet ranks = new BitSet();
    BitSet stale = new BitSet();
    long staleStart = 0;
    for (RankFile member : all) {
      boolean same =
          member.job().equals(latest.job())
              && member.size() == latest.size()
              && (!latest.job().isEmpty()
                  || latest.startMillis() - member.startMillis() < ONE_LAUNCH_MILLIS)
              && !ranks.get(member.rank());
      (same ? ranks : stale).set(member.rank());
      if (same) {
        kept.add(member);
      } else {
        staleStart = Math.max(staleStart, member.startMillis());
      }
    }
    if (!stale.isEmpty()) {
      warnings.add(
          Diagnostic.warning(
              folder
                  + " has ranks of more than one run. Shown: "
                  + RankSet.describe(ranks)
                  + ", started "
                  + Instant.ofEpochSecond(latest.startMillis() / 1000)
                  + ". Left out: "
                  + RankSet.describe(stale)
                  + ", started "
                  + Instant.ofEpochSecond(staleStart / 1000)
                  + " or before. Give each run its own -o."));
    }
    BitSet missing = new BitSet();
    missing.set(0, (int) Math.max(ranks.length(), Math.min(latest.size(), 100_000_000)));
    missing.andNot(ranks);
    if (!missing.isEmpty()) {
      warnings.add(
          Diagnostic.partial(
              folder
                  + " lacks "
                  + RankSet.describe(missing)
                  + (latest.size() > 0 ? " of " + latest.size() : "")
                  + ". Check that every rank started, and that all nodes share this folder."));
    }
    kept.sort(Comparator.comparingInt(RankFile::rank));
    return kept;
  }

  /** May be called again. Only one rank's own tables are held at a time, and no samples. */
  public Profile read(Consumer<SampleBatch> samples) {
    RankMerger merger = new RankMerger(clocks, members.size());
    List<Diagnostic> all = new ArrayList<>(warnings);
    BitSet damaged = new BitSet();
    UserError first = null;
    for (RankFile member : members) {
      Profile profile;
      try {
        profile = ProfileReader.read(member.name(), batch -> {});
      } catch (UserError e) {
        first = first == null ? e : first;
        damaged.set(member.rank());
        continue;
      }
      ProfileReader.read(member.name(), merger.add(member.name(), member.rank(), profile, samples));
    }
    if (first != null && damaged.cardinality() == members.size()) {
      throw first;
    } else if (first != null) {
      all.add(
          Diagnostic.partial(
              "Left out, as damaged: "
                  + RankSet.describe(damaged)
                  + " ("
                  + first.observed()
                  + ")."));
    }
    return merger.profile(all);
  }
}
