package jcollect.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

/** Tests of signals must not depend on how the tests were started. */
class ShellTest {
  private static final String STATE =
      "grep -hE '^Sig(Blk|Ign)' /proc/self/status | cut -f2 | cut -c10-; read -r _ _ _ _ _ session"
          + " terminal _ </proc/$$/stat; echo $((session - $$)) $terminal";

  public static void main(String[] arguments) {
    assertEquals("0000000\n0000000\n0 0\n", Shell.output(Shell.ROOT, STATE));
  }

  @Test
  void aScriptHasDefaultSignalsAndNoTerminalWhateverTheTestsInherit() {
    Shell.output(
        Shell.ROOT,
        "script -qec \"env --ignore-signal=INT,QUIT,HUP,PIPE --block-signal=USR1 java"
            + " -Djcollect.root=$ROOT -cp '"
            + System.getProperty("java.class.path")
            + "' "
            + ShellTest.class.getName()
            + "\" /dev/null");
  }
}
