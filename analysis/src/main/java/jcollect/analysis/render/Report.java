package jcollect.analysis.render;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  /** With only the facts that a view of details needs. */
  public Report briefly() {
    Map<String, String> few = new LinkedHashMap<>(facts);
    few.keySet().retainAll(Set.of("Command", "Compiler", "Basis", "Only", "Ranks"));
    return new Report(summary, few, tables, caveats, about, data);
  }
}
