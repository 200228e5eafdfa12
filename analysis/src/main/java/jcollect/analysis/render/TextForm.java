package jcollect.analysis.render;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import jcollect.events.profile.Diagnostic;

/** A report for a terminal. */
public final class TextForm {
  private TextForm() {}

  public static String of(Report report, Terminal terminal) {
    List<String> blocks = new ArrayList<>();
    blocks.add(
        report.summary().stream()
            .map(sentence -> hanging("", sentence, terminal, UnaryOperator.identity()))
            .collect(Collectors.joining()));
    int labelWidth = report.facts().keySet().stream().mapToInt(String::length).max().orElse(0) + 2;
    StringBuilder facts = new StringBuilder();
    report
        .facts()
        .forEach(
            (label, text) ->
                facts.append(
                    hanging(
                        label + " ".repeat(labelWidth - label.length()),
                        text,
                        terminal,
                        terminal::bold)));
    blocks.add(facts.toString());
    blocks.add(caveats(report.caveats(), false, terminal));
    List<String> last = new ArrayList<>();
    for (Table table : report.tables().get()) {
      (table.isConclusion() ? last : blocks).add(of(table, terminal));
    }
    blocks.add(caveats(report.caveats(), true, terminal));
    blocks.addAll(last);
    blocks.removeIf(String::isEmpty);
    return String.join("\n", blocks);
  }

  public static String of(Table table, Terminal terminal) {
    StringBuilder text = new StringBuilder();
    if (!table.title().isEmpty()) {
      for (String line : Printable.wrap(Printable.of(table.title()), terminal.width())) {
        text.append(terminal.bold(line)).append('\n');
      }
    }
    if (!table.rows().isEmpty()) {
      for (String line : TextTable.lines(table, terminal)) {
        text.append(line).append('\n');
      }
    }
    for (String footnote : table.footnotes()) {
      text.append(hanging("", footnote, terminal, UnaryOperator.identity()));
    }
    return text.toString();
  }

  /** A caveat behind its label, and a prefix such as the command's name. */
  public static String of(String prefix, Diagnostic caveat, Terminal terminal) {
    boolean note = caveat.level() == Diagnostic.Level.NOTE;
    return message(prefix + label(caveat) + ": ", caveat.text(), terminal, !note);
  }

  /** A message, wrapped on a terminal; in a log it stays on one line, for those who search it. */
  public static String message(String label, String text, Terminal terminal, boolean alarming) {
    if (terminal.width() == Terminal.UNLIMITED) {
      return label + Printable.of(text) + "\n";
    }
    return hanging(label, text, terminal, alarming ? terminal::alarming : UnaryOperator.identity());
  }

  static String label(Diagnostic caveat) {
    return caveat.level().name().toLowerCase(Locale.ROOT);
  }

  /** Warnings stand before the figures that they bear on, and notes after them. */
  private static String caveats(List<Diagnostic> caveats, boolean notes, Terminal terminal) {
    StringBuilder text = new StringBuilder();
    for (Diagnostic caveat : caveats) {
      if ((caveat.level() == Diagnostic.Level.NOTE) == notes) {
        text.append(of("", caveat, terminal));
      }
    }
    return text.toString();
  }

  private static String hanging(
      String label, String text, Terminal terminal, UnaryOperator<String> style) {
    List<String> lines =
        Printable.wrap(Printable.of(text), Math.max(8, terminal.proseWidth() - label.length()));
    return (label.isEmpty() ? "" : style.apply(label))
        + String.join("\n" + " ".repeat(label.length()), lines)
        + "\n";
  }
}
