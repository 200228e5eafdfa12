package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import jcollect.testing.Csv;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchIT extends Workbench {
  private static final String JCOLLECT = "jcollect -quiet -time ";

  /** Waits until a file has some number of lines. */
  private static final String AWAIT =
      "await() { until [ \"$(wc -l < $1)\" -ge $2 ]; do sleep 0.02; done 2>/dev/null; }\n";

  @Test
  void theProgramInheritsExactlyWhatItWouldHave() {
    compile("inherited");
    write(
        "try",
        """
        #!/bin/bash
        export LANG=C JAVA_TOOL_OPTIONS=-Xnonsense LD_LIBRARY_PATH=/nowhere $'ODD=a\\nb\\xff' JCOLLECT_ENV_0=mine
        unset LC_ALL
        module() { echo loaded; }
        export -f module
        trap '' USR1 PIPE QUIT
        ulimit -Sn 200
        umask 027
        exec 7</etc/passwd 3>&2 255</etc/group
        env 'not a name=1' taskset -c 0 "$@" ./inherited $'h\\xc3\\xa9llo \\xff' '' @try -o '${HOME}' '*' -- <&- 2>&1 3>&1 | cat
        """);
    String plain = output("./try");
    assertContains(plain, "arg h\\xc3\\xa9llo \\xff", "fd 7 /etc/passwd", "BASH_FUNC_module");
    assertEquals(plain, output("./try " + JCOLLECT));
  }

  @Test
  void aBrokenCharacterInAUtf8LocaleAndPosixModeChangeNothing() {
    compile("inherited");
    String env =
        "env -i LC_ALL=C.UTF-8 $'A=\\xe9' B=$(printf %131060s) a-b=2 POSIXLY_CORRECT=1"
            + " SHELLOPTS=errexit ";
    assertEquals(
        output(env + "./inherited 2>&1 | cat"),
        output(env + "$ROOT/bin/" + JCOLLECT + "./inherited 2>&1 | cat"));
  }

  @Test
  void blockedSignalsAndAnIgnoredSigchldAreInheritedToo() {
    compile("inherited");
    write(
        "try",
        """
        #!/usr/bin/python3
        import os, signal, sys
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGUSR2, signal.SIGRTMIN + 3])
        os.execvp(sys.argv[1], sys.argv[1:])
        """);
    assertEquals(
        output("./try ./inherited 2>&1 | cat"),
        output("./try " + JCOLLECT + "./inherited 2>&1 | cat"));
    run("./try " + JCOLLECT + "sh -c 'exit 3'").expect(3);
  }

  @Test
  void itEndsAsTheProgramEnded() {
    String ending =
        "python3 -c 'import subprocess, sys; print(subprocess.run(sys.argv[1:]).returncode)' env"
            + " --default-signal=INT "
            + JCOLLECT;
    assertEquals(
        "42\n-11\n-9\n-2\n",
        output(
            "ulimit -c 0; for last in 'exit 42' 'kill -SEGV $$' 'kill -KILL $$' 'kill -INT $$'; do "
                + ending
                + "sh -c \"$last\"; done"));
    assertContains(output("jprof"), "ended by SIGINT");
  }

  @Test
  void eachSignalSentToJcollectReachesTheProgram() {
    compile("signals");
    String script =
        AWAIT
            + JCOLLECT
            + "./signals > got & n=1; await got 1\n"
            + "for s in 1 2 3 10 12 14 15 24 37; do kill -$s $!; await got $((++n)); done; kill"
            + " -WINCH $!; wait $!; xargs < got";
    assertEquals("ready 1 2 3 10 12 14 15 24 37\n", output(script));
  }

  /** Real-time signals queue, so one that was passed on needlessly would show. */
  @Test
  void aSignalSentToTheWholeGroupArrivesOnce() {
    compile("signals");
    String script =
        AWAIT
            + "set -m; "
            + JCOLLECT
            + "./signals > got & await got 1\n"
            + "kill -37 -- -$!; kill -38 $!; await got 3; kill -37 $!; await got 4; kill -39 $!;"
            + " await got 5; kill -WINCH $!; wait $!; xargs < got";
    assertEquals("ready 37 38 37 39\n", output(script));
  }

  @Test
  void standardInputAndOutputBelongToTheProgram() {
    assertEquals("in\n", output("echo in | " + JCOLLECT + "cat"));
    // The reader sees the end as soon as the program closes its output, and only then lets it exit.
    output("mkfifo f; " + JCOLLECT + "sh -c 'exec >&-; read x < f' | { cat; echo > f; }");
  }

  @Test
  void itRunsUnderATightLimitOnAddressSpace() {
    assertEquals("ok\n", output("ulimit -v 1000000; " + JCOLLECT + "echo ok; jprof > /dev/null"));
  }

  @Test
  void itWorksThroughLinksFromAFolderWithAnAwkwardName() {
    compile("phases", "-fopenmp");
    String script =
        """
        mkdir $'d \\xe9' links; ln -s $ROOT/bin/jcollect links/a; ln -s a links/record; ln -s $ROOT/bin/jprof links/report
        cd $'d \\xe9'; cp ../phases $'p\\xff'
        LANG=C ../links/record -event PAGE_FAULTS -exe $'./p\\xff' -o $'o\\xfe' $'./p\\xff'
        LANG=C ../links/report $'o\\xfe' -format csv; cd ..; rm -r $'d \\xe9'
        """;
    Map<String, String> touch = Csv.rows(output(script)).get(0);
    assertEquals("touch", touch.get("routine"));
    assertContains(touch.get("module"), "d \\xe9/p\\xff");
  }

  @Test
  void aCheckoutBuildsItselfWhenMissingOrStaleAndSpeaksOnlyOnStderr() {
    output(
        "(cd $ROOT; tar c --exclude=target --exclude=test pom.xml .mvn bin scripts events readers"
            + " collector analysis cli) | tar x");
    Shell.Result first = run("bin/jprof -help").expect(0);
    assertTrue(first.out().startsWith("Usage: jprof"), first.out());
    assertContains(first.err(), "building");
    assertEquals("", run("bin/jcollect -version").expect(0).err());
    Shell.Result edited =
        run(
            "sed -i 's/Usage: jprof/Edited: jprof/'"
                + " cli/src/main/java/jcollect/cli/jprof/Subcommands.java; echo kept | bin/jcollect"
                + " -quiet cat; bin/jprof -help");
    assertTrue(edited.out().startsWith("kept\nEdited: jprof"), edited.out() + edited.err());
  }

  @Test
  void aTerminalGetsItsWidthColourAndProgress() {
    compile("transpose");
    String session =
        output(
            "script -qec 'stty cols 70; jcollect -engine simulate sh -c \"./transpose 512 1; sleep"
                + " 1.5\"; jprof' /dev/null");
    assertContains(session, "\033[1m", "simulating: ", "million instructions");
    String plain = output("NO_COLOR=1 script -qec 'stty cols 70; jprof -by line' /dev/null");
    assertLacks(plain, "\033");
    int widest = plain.lines().mapToInt(String::length).max().orElseThrow();
    assertTrue(widest > 60 && widest <= 70, plain);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-time", "-engine simulate"})
  void controlZStopsTheProgramAndFgResumesIt(String engine) {
    write(
        "job.py",
        """
        import os, pty, signal, sys, time
        def stopped(pid): return open(f'/proc/{pid}/stat').read().rsplit(')')[-1].split()[0] == 'T'
        shell, terminal = pty.fork()
        if shell == 0:
            job = os.fork()
            if job == 0:
                os.setpgid(0, 0)
                signal.signal(signal.SIGTTOU, signal.SIG_IGN)
                os.tcsetpgrp(0, os.getpid())
                signal.pthread_sigmask(signal.SIG_SETMASK, [])
                os.execvp(sys.argv[1], sys.argv[1:])
            assert os.WIFSTOPPED(os.waitpid(job, os.WUNTRACED)[1])
            while not stopped(int(open('pid').read())): time.sleep(0.01)
            open('go', 'w')
            os.killpg(job, signal.SIGCONT)
            os._exit(os.waitstatus_to_exitcode(os.waitpid(job, 0)[1]))
        while not os.path.exists('pid'): time.sleep(0.01)
        os.write(terminal, b'\\x1a')
        exit(os.waitstatus_to_exitcode(os.waitpid(shell, 0)[1]))
        """);
    run("python3 job.py jcollect -quiet "
            + engine
            + " sh -c 'echo $$ > pid; until [ -e go ]; do :; done; exit 6'")
        .expect(6);
  }

  @Test
  void aClosedPipeIsNoError() {
    output("jcollect -event PAGE_FAULTS ls");
    assertEquals(
        "",
        run("python3 -c 'import os, subprocess; r, w = os.pipe(); os.close(r);"
                + " exit(subprocess.run([\"jprof\"], stdout=w).returncode)'")
            .expect(0)
            .err());
  }
}
