package jcollect.collector.agent;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;

import java.nio.file.Path;
import java.util.List;
import jcollect.collector.linux.Jna;
import jcollect.events.base.Environment;
import jcollect.testing.Shell;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgentBuildIT {
  @TempDir Path folder;

  /** Traced calls enter it while the program's vector registers are live. */
  @ParameterizedTest
  @ValueSource(strings = {"gcc", "clang"})
  void itBuildsWithoutWarningsAndTouchesNoVectorRegister(String compiler) {
    Jna.load();
    Shell.output(
        folder,
        "mkdir bin; for tool in as ld; do ln -s $(command -v $tool) bin; done;"
            + "ln -s $(command -v "
            + compiler
            + ") bin/"
            + compiler);
    Path library =
        Agent.LIBRARY.ensure(
            new Environment(List.of("PATH=" + folder.resolve("bin"), "HOME=" + folder)),
            List.of("-Wall", "-Wextra", "-Werror"));
    String code = Shell.output(folder, "objdump -d --no-show-raw-insn " + library);
    assertContains(code, "<call_entered>:");
    assertLacks(code, "%xmm", "%ymm");
    String own =
        "call_entered|call_left|span_begin|span_end|site_of|acquire|now|new_thread|make_room"
            + "|repair_spans|put_off_call|count_put_off_calls|notice_jump|find_signal_stack|release|is_answered"
            + "|enter_agent|leave_agent|start_thread|ask_for_counters|receive|read_counters|lock_acquire|count_span"
            + "|number_of|update|update_all|settle|descend|ascend|stop_charging|resume_charging"
            + "|file_create|file_grow|file_allocate|path_in_folder|tell|new_memory|add_turn|put|ask_kernel";
    for (String routine : code.split("\n\n", -1)) {
      if (routine.matches("(?s)[0-9a-f]+ <(?:" + own + ")[.>].*")) {
        assertLacks(routine.replace("pthread_setspecific@plt", ""), "@plt");
      }
    }
  }
}
