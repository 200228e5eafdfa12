package jcollect.cli.jprof;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.views.ProfileView;
import jcollect.analysis.views.Views;

/**
 * What can follow {@code jprof}: each of {@link Views}, and the tools that are no view of one
 * profile.
 */
public final class Subcommands {
  /** The commands that take several inputs, or write files. */
  private enum Tool {
    ROOFLINE("bounds", "Arithmetic and traffic against the machine's limits, also as SVG"),
    REMARKS("source", "The remarks of a profile, a build log or a binary"),
    COMPARE("source", "Whether a change helped: two profiles, or a sweep of many"),
    IMPORT("reuse", "Save another tool's data as a profile to carry home"),
    EXPORT("reuse", "For pprof, KCachegrind, flame graphs, speedscope or Perfetto"),
    HTML("mpi", "The visual profiler: one offline page");

    /** The view that it follows in the help. */
    private final String after;

    private final String about;

    Tool(String after, String about) {
      this.after = after;
      this.about = about;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    Subcommand command() {
      return switch (this) {
        case ROOFLINE -> new RooflineCommand();
        case REMARKS -> new RemarksCommand();
        case COMPARE -> new CompareCommand(new HtmlCommand());
        case IMPORT -> new ImportCommand();
        case EXPORT -> new ExportCommand();
        case HTML -> new HtmlCommand();
      };
    }
  }

  private Subcommands() {}

  static Optional<Subcommand> named(String name) {
    for (ProfileView view : Views.ALL) {
      if (view.name().equals(name)) {
        ViewCommand command = new ViewCommand(view);
        return Optional.of(name.equals("advise") ? new AdviseCommand(command) : command);
      }
    }
    for (Tool tool : Tool.values()) {
      if (tool.word().equals(name)) {
        return Optional.of(tool.command());
      }
    }
    return Optional.empty();
  }

  public static List<String> names() {
    return List.copyOf(abouts().keySet());
  }

  /** The top of {@code jprof -help}. The manual pages and completion read its list of views. */
  static String usage() {
    StringBuilder usage =
        new StringBuilder(
            """
            Usage: jprof [VIEW] [PROFILE] [options]
                   jprof -o PROFILE COMMAND [ARG...]; jprof -i PROFILE     (as PGPROF: see jprof -i x -help)
            """);
    usage
        .append(Views.OVERVIEW.description())
        .append(
            """

              jprof                               # Where do the time and the misses go?
              jprof bounds                        # Why is each hot loop slow?
              jprof advise                        # What should I change?
              jprof compare before.out after.out  # Did my change help?
              jprof html -open                    # Show it all on one page

            Views, each with its own -help
            """);
    abouts()
        .forEach(
            (name, about) -> usage.append(String.format(Locale.ROOT, "  %-22s%s\n", name, about)));
    return usage.toString();
  }

  private static Map<String, String> abouts() {
    Map<String, String> abouts = new LinkedHashMap<>();
    for (ProfileView view : Views.ALL) {
      abouts.put(view.name(), view.about());
      for (Tool tool : Tool.values()) {
        if (tool.after.equals(view.name())) {
          abouts.put(tool.word(), tool.about);
        }
      }
    }
    return abouts;
  }
}
