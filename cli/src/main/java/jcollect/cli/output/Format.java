package jcollect.cli.output;

/** The values of {@code -format}. */
public enum Format {
  TEXT,
  CSV,
  JSON,
  MARKDOWN,
  HTML
}
