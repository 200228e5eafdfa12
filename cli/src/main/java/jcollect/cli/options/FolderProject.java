package jcollect.cli.options;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Expansion;
import jcollect.analysis.parse.Project;
import jcollect.collector.trial.SourceTree;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/** A folder's sources, as the reader of loop nests wants them. Each is read once. */
public final class FolderProject implements Project {
  private final SourceTree sources;
  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, Expansion> expansions = new HashMap<>();

  public FolderProject(SourceTree sources) {
    this.sources = sources;
  }

  @Override
  public List<String> files() {
    return sources.files();
  }

  @Override
  public String text(String file) {
    return texts.computeIfAbsent(
        file,
        unseen -> {
          try {
            return SourceTree.read(file);
          } catch (IOException e) {
            throw new Unsupported(
                OsText.baseName(file) + " cannot be read: " + UserError.reason(e));
          }
        });
  }

  @Override
  public Expansion expansion(String file) {
    return expansions.computeIfAbsent(file, this::expand);
  }

  private Expansion expand(String file) {
    String failure = "no file that the build compiles includes it";
    for (String unit : sources.unitsOf(file)) {
      try {
        SourceTree.Expanded expanded = sources.expand(unit);
        Expansion expansion = new Expansion(expanded.text(), expanded.file(), expanded.folder());
        if (expansion.has(file)) {
          return expansion;
        }
      } catch (IOException e) {
        failure = "its macros cannot be expanded: " + e.getMessage();
      }
    }
    throw new Unsupported(failure);
  }
}
