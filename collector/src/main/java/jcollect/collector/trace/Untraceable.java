package jcollect.collector.trace;

/** Why a routine's entry must be left alone. */
final class Untraceable extends Exception {
  private static final long serialVersionUID = 1;

  static final String REBUILD =
      "rebuild its file with -fpatchable-function-entry=5 or -finstrument-functions; or use"
          + " -elapsed, which samples";

  final String observed;
  final String remedy;

  Untraceable(String observed, String remedy) {
    super(observed);
    this.observed = observed;
    this.remedy = remedy;
  }
}
