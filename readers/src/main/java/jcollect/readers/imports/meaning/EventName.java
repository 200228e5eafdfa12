package jcollect.readers.imports.meaning;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.catalog.EventCode;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;

/**
 * An event as perf prints it: {@code cycles:u}, {@code cpu_core/cycles/u}, {@code
 * cpu/event=0x2e,umask=0x41/}.
 *
 * @param pmu empty unless it is named
 * @param bare what stands between the PMU and the modifiers
 */
public record EventName(String pmu, String bare, String modifiers) {
  private static final Pattern FORM =
      Pattern.compile("(?s)(?:(\\w+)/)?(.*?)(?::([ukhIGHpPSDWeb]+))?(?:/:?([ukhIGHpPSDWeb]*))?");
  private static final Pattern TERMS =
      Pattern.compile("event=0x(\\p{XDigit}{1,2})(?:,umask=0x(\\p{XDigit}{1,2}))?");

  public static EventName parse(String printed) {
    Matcher form = FORM.matcher(printed);
    if (!form.matches()) {
      return new EventName("", printed, "");
    }
    return new EventName(
        Objects.toString(form.group(1), ""),
        form.group(2),
        Objects.toString(form.group(3), "") + Objects.toString(form.group(4), ""));
  }

  /** Whether it is counted on one of several kinds of core. */
  public boolean isOnOneKind() {
    return RecordedCpu.isCorePmu(pmu) && !pmu.equals("cpu");
  }

  /** As it would be printed on a processor with one kind of core. */
  public String withoutPmu() {
    return bare + (modifiers.isEmpty() ? "" : ":" + modifiers);
  }

  public Scope scope() {
    boolean user = modifiers.contains("u");
    return user == modifiers.contains("k") ? Scope.BOTH : user ? Scope.USER : Scope.KERNEL;
  }

  public Meaning meaningOn(RecordedCpu cpu) {
    if (!pmu.isEmpty() && !RecordedCpu.isCorePmu(pmu)) {
      return new Meaning("", pmu + "/" + bare + "/", Unit.EVENTS, "", "");
    }
    Matcher terms = TERMS.matcher(bare);
    if (terms.matches()) {
      long mask = terms.group(2) == null ? 0 : Long.parseLong(terms.group(2), 16);
      return cpu.meaningOf(
          new EventCode(EventCode.PERF_TYPE_RAW, Long.parseLong(terms.group(1), 16) | (mask << 8)),
          pmu);
    }
    return cpu.meaningOf(bare, pmu);
  }
}
