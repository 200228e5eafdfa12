package jcollect.analysis.source;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What a scanner has found in one file, in any order. */
final class Findings {
  /** A loop before its nesting is known. */
  record Extent(int line, int lastLine) {}

  final List<Extent> loops = new ArrayList<>();
  final List<Definition> routines = new ArrayList<>();

  /** Lines of directives that speak of the statement below them. */
  final BitSet directives = new BitSet();

  /** Lines that hold some of a statement. */
  final BitSet code = new BitSet();

  /** Lines on which a call that loops begins. */
  final BitSet calls = new BitSet();

  List<FortranStatements.Statement> statements = List.of();
  BitSet leftOut = new BitSet();
}
