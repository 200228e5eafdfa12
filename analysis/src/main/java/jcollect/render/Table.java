package jcollect.render;

import java.util.List;

/**
 * Rows under columns.
 *
 * @param footnotes sentences that stand under it in the forms that people read
 */
public record Table(
    String title, List<Column> columns, List<List<Cell>> rows, List<String> footnotes) {}
