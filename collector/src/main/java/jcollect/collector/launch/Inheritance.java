package jcollect.collector.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;

/**
 * What jcollect was started with, and so what the program must get.
 *
 * <p>The shell and the JVM both alter these, so the launcher script takes them down first, in
 * variables named {@code JCOLLECT_*}. Without the script, the JVM's own state has to do.
 *
 * @param blockedSignals bit n - 1 stands for signal n, here and in {@code ignoredSignals}
 * @param relaunch present if more runs will need the same, so that the descriptors must stay open
 */
public record Inheritance(
    Environment environment,
    Set<Integer> descriptors,
    long blockedSignals,
    long ignoredSignals,
    Optional<Relaunch> relaunch) {

  private static final String SAVED_ENTRY = "JCOLLECT_ENV_";

  public Inheritance(
      Environment environment, Set<Integer> descriptors, long blockedSignals, long ignoredSignals) {
    this(environment, descriptors, blockedSignals, ignoredSignals, Optional.empty());
  }

  public Inheritance repeated(Relaunch series) {
    return new Inheritance(
        environment, descriptors, blockedSignals, ignoredSignals, Optional.of(series));
  }

  public static Inheritance ofThisProcess() {
    List<String> entries = new ArrayList<>(readList("/proc/self/environ"));
    if (entries.isEmpty()) { // Only Linux has that file.
      for (Map.Entry<String, String> each : System.getenv().entrySet()) {
        entries.add(each.getKey() + "=" + each.getValue());
      }
    }
    Environment ours = new Environment(entries);
    Optional<String> status = ours.get("JCOLLECT_STATUS");
    if (status.isEmpty()) {
      return new Inheritance(ours, Set.of(0, 1, 2), 0, 0);
    }
    Map<Integer, String> saved = new TreeMap<>();
    for (String entry : ours.entries()) {
      if (entry.startsWith(SAVED_ENTRY)) {
        int equals = entry.indexOf('=');
        saved.put(
            Integer.parseInt(entry, SAVED_ENTRY.length(), equals, 10), entry.substring(equals + 1));
      }
    }
    Set<Integer> descriptors = new HashSet<>();
    for (String fd : ours.get("JCOLLECT_FDS").orElse("").split(" ")) {
      if (!fd.isEmpty()) {
        descriptors.add(Integer.valueOf(fd));
      }
    }
    return new Inheritance(
        new Environment(rejoin(saved.values())),
        descriptors,
        Signals.maskIn(status.get(), "SigBlk:"),
        Signals.maskIn(status.get(), "SigIgn:"));
  }

  /** Each part starts with ":" if it begins an entry, or with "+" if it continues one. */
  private static List<String> rejoin(Collection<String> parts) {
    List<String> entries = new ArrayList<>();
    for (String part : parts) {
      entries.add(
          (part.startsWith("+") ? entries.remove(entries.size() - 1) : "") + part.substring(1));
    }
    return entries;
  }

  /** The arguments that {@code main} got, but with every byte as it was given. */
  public static List<String> exactArguments(String[] decoded) {
    List<String> all = readList("/proc/self/cmdline");
    return all.size() > decoded.length
        ? all.subList(all.size() - decoded.length, all.size())
        : List.of(decoded);
  }

  private static List<String> readList(String file) {
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      return OsText.splitAtNuls(in.readAllBytes());
    } catch (IOException notLinux) {
      return List.of();
    }
  }
}
