package jcollect.collector.accelerator;

import java.util.Map;
import jcollect.events.base.Environment;

/** {@code -openacc}, through the profiling interface of OpenACC. */
public final class OpenAccProbe extends AcceleratorProbe {
  static final String NAME = "openacc";

  private static final String VARIABLE = "ACC_PROFLIB";

  public OpenAccProbe() {
    super(NAME);
  }

  /** OpenACC serves any number of tools. */
  @Override
  public Map<String, String> variables(String library, Environment environment) {
    String others = environment.get(VARIABLE).orElse("");
    return Map.of(VARIABLE, others.isEmpty() ? library : others + ";" + library);
  }

  @Override
  String sawNothing() {
    return "-openacc saw no construct: the program reached none, or was built without"
        + " OpenACC. Build it with gcc -fopenacc (10 or later) or nvc -acc, and link"
        + " it dynamically.";
  }
}
