package jcollect.collector.hazard;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The routines of libraries that Valgrind runs otherwise, and so harm the code that calls them. */
final class Routines {
  private static final Map<String, Effect> EFFECTS = new TreeMap<>();

  static {
    add(
        Effect.FP_ENVIRONMENT,
        "fesetround feenableexcept fetestexcept fegetexceptflag fesetenv fesetmode feupdateenv"
            + " _gfortran_set_fpe for_set_fpe_");
    for (String routine : "set_rounding_mode set_underflow_mode".split(" ")) {
      add(Effect.FP_ENVIRONMENT, "__ieee_arithmetic_MOD_ieee_" + routine);
    }
    for (String routine : "get_flag set_halting_mode set_status set_modes".split(" ")) {
      add(Effect.FP_ENVIRONMENT, "__ieee_exceptions_MOD_ieee_" + routine);
    }
    add(Effect.LONG_DOUBLE_WITHIN, "tgamma lgamma lgamma_r");
    // The break ends 8 MiB up, SIGRTMAX is Valgrind's own, and the others fail or abort it.
    add(
        Effect.KERNEL_SERVICE,
        "brk sbrk __libc_current_sigrtmax clone pkey_alloc io_uring_queue_init"
            + " io_uring_queue_init_params");
  }

  private Routines() {}

  private static void add(Effect effect, String names) {
    for (String name : names.split(" ")) {
      EFFECTS.put(name, effect);
    }
  }

  static @Nullable Effect effectOf(String name, boolean hasX87) {
    Effect effect = EFFECTS.get(name);
    return effect == Effect.LONG_DOUBLE_WITHIN && !hasX87 ? null : effect;
  }
}
