package jcollect.analysis.views;

/** Where a view declares its options, in the order of its help. */
public interface OptionList {
  void heading(String text);

  void flag(String name, String help);

  /** An option with a value, which the label stands for. Given again, it adds a value. */
  void value(String name, String label, String help);
}
