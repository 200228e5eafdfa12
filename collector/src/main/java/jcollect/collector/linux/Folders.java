package jcollect.collector.linux;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import jcollect.events.base.OsText;

/** Who can put files in a folder. The program loads code from some of ours. */
public final class Folders {
  private static final int S_ISVTX = 01000;
  private static final int S_IWGRP = 020;
  private static final int S_IWOTH = 02;

  private Folders() {}

  /** Makes a folder for its owner alone; fails if anything has that name. */
  static Path createPrivate(Path folder) throws IOException {
    return Files.createDirectory(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Throws unless the folder is ours, and no one else can write in it or put another there. */
  public static void checkPrivate(Path real) throws IOException {
    if (fact(real, "uid") != Libc.geteuid() || (fact(real, "mode") & (S_IWGRP | S_IWOTH)) != 0) {
      throw new IOException("others can write to it");
    }
    checkNoneCanRename(requireNonNull(real.getParent()));
  }

  /**
   * Throws if others could rename what we keep under a folder. Owners are trusted, as is a group
   * that bears the name of the folder's owner, which many systems give to each user.
   */
  static void checkNoneCanRename(Path real) throws IOException {
    for (Path folder = real; folder != null; folder = folder.getParent()) {
      int mode = fact(folder, "mode");
      if ((mode & S_ISVTX) == 0
          && ((mode & S_IWOTH) != 0 || ((mode & S_IWGRP) != 0 && !hasOwnersGroup(folder)))) {
        throw new IOException("others can write to " + OsText.name(folder));
      }
    }
  }

  private static boolean hasOwnersGroup(Path folder) throws IOException {
    PosixFileAttributes facts = Files.readAttributes(folder, PosixFileAttributes.class);
    return facts.group().getName().equals(facts.owner().getName());
  }

  static int fact(Path path, String name) throws IOException {
    Map<String, Object> facts =
        Files.readAttributes(path, "unix:" + name, LinkOption.NOFOLLOW_LINKS);
    return (int) requireNonNull(facts.get(name));
  }
}
