package jcollect.render;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import jcollect.profile.Diagnostic;

/**
 * All that a command has to say.
 *
 * @param facts labelled lines that open the forms that people read
 * @param tables the tables of those forms, made only when they are wanted
 * @param about what JSON has in place of the facts: maps, lists, text, numbers and booleans
 * @param data the one table of CSV and JSON, likewise
 */
public record Report(
    Map<String, String> facts,
    Supplier<List<Table>> tables,
    List<Diagnostic> caveats,
    Map<String, Object> about,
    Supplier<Table> data) {}
