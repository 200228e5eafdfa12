package jcollect.readers.imports.perfdata;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.imports.foreign.Destination;
import org.apache.commons.io.IOUtils;

/**
 * Fetches files by build ID from the servers in {@code DEBUGINFOD_URLS}, and from none if that is
 * unset. It shares the cache and the variables of elfutils' client; see
 * debuginfod-client-config(7).
 */
final class Debuginfod {
  private static final long USUAL_TIMEOUT_SECONDS = 90;
  private static final long USUAL_MAX_BYTES = 8L << 30;

  private final Environment environment;
  private final Destination to;
  private final List<String> servers;

  Debuginfod(Environment environment, Destination to) {
    this.environment = environment;
    this.to = to;
    servers =
        new ArrayList<>(
            Stream.of(environment.get("DEBUGINFOD_URLS").orElse("").split("\\s+"))
                .filter(url -> url.matches("https?://.+"))
                .toList());
  }

  /**
   * The name of the cached file, which the caller checks. The kind is {@code executable} or {@code
   * debuginfo}.
   */
  Optional<String> fetch(String buildId, String kind) {
    Optional<String> cache =
        variable("DEBUGINFOD_CACHE_PATH")
            .or(
                () ->
                    variable("XDG_CACHE_HOME")
                        .or(() -> variable("HOME").map(home -> home + "/.cache"))
                        .map(folder -> folder + "/debuginfod_client"));
    if (variable("DEBUGINFOD_URLS").isEmpty() || cache.isEmpty()) {
      return Optional.empty();
    }
    String name = cache.get() + "/" + buildId + "/" + kind;
    for (Iterator<String> each = servers.iterator(); each.hasNext() && !isThere(name); ) {
      String server = each.next();
      try {
        download(
            server.replaceFirst("/+$", "") + "/buildid/" + buildId + "/" + kind,
            buildId,
            OsText.path(name));
      } catch (IOException | IllegalArgumentException e) {
        // A server that fails once is not waited for again.
        each.remove();
        to.add(
            Diagnostic.warning(
                "Cannot fetch from the debuginfod server "
                    + server.replaceFirst("//.*@", "//")
                    + ": "
                    + (e instanceof IOException failure
                        ? UserError.reason(failure)
                        : "it is no address")
                    + "."));
      }
    }
    return Optional.of(name).filter(Debuginfod::isThere);
  }

  private void download(String url, String buildId, Path file) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    int millis =
        (int)
            Math.min(Integer.MAX_VALUE, 1000 * number("DEBUGINFOD_TIMEOUT", USUAL_TIMEOUT_SECONDS));
    connection.setConnectTimeout(millis);
    connection.setReadTimeout(millis);
    Path part = file.resolveSibling(file.getFileName() + "." + System.nanoTime());
    try {
      if (connection.getResponseCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return;
      } else if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
        throw new IOException("it answers with status " + connection.getResponseCode());
      }
      Files.createDirectories(file.getParent());
      long size = copy(connection.getInputStream(), part);
      if (size < connection.getContentLengthLong()) {
        throw new IOException("a file was cut short");
      }
      if (!Binary.open(part).buildId().startsWith(buildId)) {
        throw new IOException("it sent a file of another build");
      }
      Files.move(part, file, StandardCopyOption.REPLACE_EXISTING);
    } finally {
      connection.disconnect();
      Files.deleteIfExists(part);
    }
  }

  private long copy(InputStream in, Path file) throws IOException {
    long most = number("DEBUGINFOD_MAXSIZE", USUAL_MAX_BYTES);
    try (in;
        OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
      long size = IOUtils.copyLarge(in, out, 0, most + 1);
      if (size > most) {
        throw new IOException("a file is over the limit of " + most + " bytes");
      }
      return size;
    }
  }

  private long number(String name, long otherwise) {
    return variable(name)
        .filter(text -> text.matches("[1-9]\\d{0,14}"))
        .map(Long::parseLong)
        .orElse(otherwise);
  }

  private Optional<String> variable(String name) {
    return environment.get(name).filter(value -> !value.isBlank());
  }

  /** elfutils leaves an empty file to remember that a server had none. */
  private static boolean isThere(String name) {
    try {
      return Files.size(OsText.path(name)) > 0;
    } catch (IOException e) {
      return false;
    }
  }
}
