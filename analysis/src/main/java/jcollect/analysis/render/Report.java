package jcollect.analysis.render;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import jcollect.events.profile.Diagnostic;

/**
 * All that a command has to say.
 *
 * @param summary sentences that open the forms that people read
 * @param facts labelled lines that follow them
 * @param tables the tables of those forms, made only when they are wanted
 * @param about what JSON has in place of the facts: maps, lists, text, numbers and booleans
 * @param data the one table of CSV and JSON, likewise
 */
public record Report(
    List<String> summary,
    Map<String, String> facts,
    Supplier<List<Table>> tables,
    List<Diagnostic> caveats,
    Map<String, Object> about,
    Supplier<Table> data) {

  public Report(
      Map<String, String> facts,
      Supplier<List<Table>> tables,
      List<Diagnostic> caveats,
      Map<String, Object> about,
      Supplier<Table> data) {
    this(List.of(), facts, tables, caveats, about, data);
  }
}
