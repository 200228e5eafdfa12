package jcollect.cli;

import static jcollect.testing.Texts.assertContains;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** jcollect's limits on options, in docs/limits.md. {@link LimitsTest} has jprof's. */
class OptionLimitsIT extends Workbench {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-event $(seq -s, -f r%g 65)|the limit is 64",
        "-interval 0.009|from 0.01 to 1000",
        "-interval 1001|from 0.01 to 1000",
        "-repeat 1001|from 1 to 1000",
        "-stack-bytes 65001|to 65000",
        "-engine simulate -cache LLC=8192M:16|67108864 lines",
        "-engine simulate -cache LLC=64M:131072|65536 ways"
      })
  void isRefusedBeforeTheProgramStarts(String options, String said) {
    assertContains(run("jcollect " + options + " touch ran").expect(125).err(), said);
    output("test ! -e ran");
  }

  @Test
  void tooManyRoutinesToTrace() {
    output(
        "{ seq -f 'volatile int v; void f%g(void) { v++; v++; }' 1001; echo 'int main(void) {}'; }"
            + " > many.c; gcc many.c -o many");
    assertContains(run("jcollect -trace 'f*' ./many").expect(125).err(), "the limit is 1000");
  }
}
