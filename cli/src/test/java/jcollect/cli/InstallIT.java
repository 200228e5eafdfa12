package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jcollect.testing.Csv;
import jcollect.testing.Shell;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What {@code scripts/install} and {@code mvn package} make, in the hands of a user. */
class InstallIT extends Workbench {
  private static final String PLAIN = "$ROOT/target/jcollect-$(jprof -version | cut -d' ' -f2)";

  @AfterEach
  void letTheFolderBeRemoved() {
    output("chmod -R u+w .");
  }

  /** Runs a script with no privileges, a home of its own, and nothing of the checkout. */
  private String asUser(String script) {
    write("script", "#!/bin/bash\nset -eo pipefail\ncd\n" + script + "\n");
    boolean root = output("id -u").strip().equals("0");
    return output(
        "mkdir -p home; chmod a+rx .;"
            + (root
                ? "chown -R 65534 home; setpriv --reuid 65534 --regid 65534 --clear-groups "
                : "")
            + "env -u ROOT -u W -u XDG_CACHE_HOME HOME=$PWD/home PATH=${PATH#*:} ./script");
  }

  private void unpack(String archive) {
    output("mkdir -p 'a prefix'; tar -C 'a prefix' --strip-components 1 -xzf " + archive);
  }

  private void assertProfilesTranspose(String bin) {
    output("mkdir -p home; cp $W/transpose.c $W/truth.h home");
    List<Map<String, String>> rows =
        Csv.rows(
            asUser(
                "PATH="
                    + bin
                    + ":$PATH; gcc -O2 -g transpose.c -o transpose; jcollect -dcache -engine"
                    + " simulate ./transpose 1024 1 >&2; jprof >&2; jprof -format csv -sort"
                    + " L1D_MISSES"));
    assertEquals("transpose", rows.get(0).get("routine"));
    // Each element that it writes is in a line of its own.
    assertTrue(number(rows.get(0), "L1D_MISSES") >= 1024 * 1024, rows.get(0)::toString);
  }

  /** Tunes where there is no Valgrind, and simulates where there is no compiler either. */
  private void assertWorksOnBareNodes(String bin) {
    output("mkdir -p home/work; cp $W/product.c home/work");
    String all =
        asUser(
            """
            mkdir login node
            ln -s /usr/bin/* login; rm login/valgrind*
            cp -P login/* node; rm -f node/{cc,c89*,c99*,c++,as,ld*,*gcc*,*g++*,*clang*,*gfortran*}
            cd work
            PATH=BIN:$HOME/login
            jcollect -prepare
            jcollect -tune -format csv -build 'gcc -O3 -march=native -g product.c -o product' ./product 200
            gcc -O3 -march=native -g product.c -o product
            PATH=BIN:$HOME/node
            jcollect -dcache -engine windows -cache L1D=16K:4,L2=64K:8,LLC=256K:8 ./product 250; jprof bounds
            jcollect -arrays -engine windows -cache L1D=16K:4,L2=64K:8,LLC=256K:8 ./product 250; jprof advise
            PATH=/usr/bin; rm -r ../login ../node
            """
                .replace("BIN", bin));
    assertContains(
        all, ",interchange,", "What holds each loop back (simulated)", "Interchange the");
  }

  @Test
  void aUserInstallsFromAGitUrlAndDeletesTheClone() {
    output(
        """
        mkdir -p home/origin home/.m2
        tar -C $ROOT --exclude=target --exclude=node_modules --exclude=.git -c . | tar -C home/origin -x
        if ((EUID)); then ln -s ~/.m2/* home/.m2; else cp -r ~/.m2/. home/.m2; fi
        """);
    assertContains(
        asUser(
            """
            export MAVEN_OPTS="-Duser.home=$HOME -XX:TieredStopAtLevel=1"
            git -C origin init -q && git -C origin add -A
            git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm all
            git clone -q "file://$HOME/origin" clone
            clone/scripts/install "$HOME/my apps"
            clone/scripts/install "$HOME/my apps"
            rm -rf clone origin .m2
            test -s "my apps/lib/jcollect/jcollect.jsa"
            test "$(ls -A "my apps" | xargs)" = "bin include lib share"
            chmod -R a-w "my apps"
            """),
        "Installed jcollect",
        "export PATH=");
    assertWorksOnBareNodes("\"$HOME/my apps/bin\"");
    assertContains(run("$ROOT/scripts/install /proc/nowhere").expect(1).err(), "cannot write");
  }

  @Test
  void preparingInACheckoutArchivesTheClassesForAnUpdatedJava() {
    output(
        """
        cp -a $ROOT/{bin,packaging,pom.xml} .
        mkdir -p cli/target; cp -a $ROOT/cli/target/app cli/target
        sed -i "2s|.*|$(pwd -P)/cli/target/app|; \\$a UPDATED=1" cli/target/app/archived-for
        """);
    String loads = "JCOLLECT_JAVA_OPTIONS=-Xlog:class+load bin/jprof -version";
    assertContains(output(loads), "jcollect.cli.Main source: file:");
    assertContains(output("bin/jcollect -prepare 2>&1"), "classes are archived");
    assertContains(output(loads), "jcollect.cli.Main source: shared objects file");
  }

  @Test
  void theArchiveRunsFromAReadOnlyFolder() {
    unpack(PLAIN + ".tar.gz");
    output("chmod -R a-w 'a prefix'");
    assertWorksOnBareNodes("\"$HOME/../a prefix/bin\"");
  }

  @Test
  void theArchiveWithJavaUsesNoOtherAndCanBeMoved() {
    unpack(PLAIN + "-linux-$(uname -m).tar.gz");
    output("mkdir -p broken/bin; ln -s /bin/false broken/bin/java; mv 'a prefix' first");
    assertContains(output("first/bin/jcollect -prepare 2>&1"), "classes are archived");
    assertContains(
        output("JCOLLECT_JAVA_OPTIONS=-Xlog:class+load first/bin/jprof -version"),
        "jcollect.cli.Main source: shared objects file");
    assertContains(
        output(
            "echo UPDATED=1 >>first/lib/jcollect/runtime/release;"
                + " JCOLLECT_JAVA_OPTIONS=-Xlog:class+load first/bin/jprof -version"),
        "jcollect.cli.Main source: file:");
    output("mv first second");
    assertProfilesTranspose("$HOME/../broken/bin:$HOME/../second/bin");
    output(
        "for view in source 'export -to pprof -o p' html 'compare home/jprof.out'; do"
            + " JAVA_HOME=$PWD/broken second/bin/jprof $view home/jprof.out; done");
  }

  @Test
  void aJavaThatIsTooOldIsPassedOver() {
    unpack(PLAIN + ".tar.gz");
    output(
        "mkdir -p old/bin; cp /bin/false old/bin/java; echo 'JAVA_VERSION=\"1.8.0_402\"' >"
            + " old/release");
    assertContains(output("JAVA_HOME=$PWD/old 'a prefix'/bin/jprof -version"), "jprof 0.");
    assertContains(
        run("sed -i 's# /usr/bin/java##' 'a prefix'/bin/jcollect; JAVA_HOME= PATH=$PWD/old/bin 'a"
                + " prefix'/bin/jcollect true")
            .expect(125)
            .err(),
        "old/bin/java is Java 1.8.0_402",
        "Java 17 or later");
  }

  @Test
  void jprofNeedsNoNativeCode() {
    output(
        "mkdir classes; cd classes; jar xf $ROOT/cli/target/jcollect.jar; find . -name '*.so'"
            + " -o -name '*.a' -o -name '*.dll' -o -name '*.dylib' -o -name '*.jnilib' | xargs rm");
    output(
        "g++ -O2 -g $W/containers.cpp -o program; perf record -q -N -e cpu-clock:u ./program;"
            + " jcollect -stacks ./program");
    String jprof = "java -XX:TieredStopAtLevel=1 -cp classes jcollect.cli.Main jprof ";
    for (String view : List.of("", "calls", "source", "html -o -", "compare jprof.out jprof.out")) {
      assertEquals(output("jprof " + view), output(jprof + view), view);
    }
    assertEquals(
        table("perf.data -by module"),
        Csv.rows(output(jprof + "perf.data -by module -format csv")));
    assertContains(run(jprof.replace("jprof", "jcollect") + "true").expect(125).err(), "JNA");
  }

  @Test
  void theModuleThePagesAndCompletionWork() {
    unpack(PLAIN + ".tar.gz");
    output("mv 'a prefix' prefix; mandoc -T lint -W warning prefix/share/man/man1/*");
    assertContains(
        output("mandoc -T ascii prefix/share/man/man1/jprof-compare.1 | sed 's/.\\x08//g'"),
        "-fail-over MEASURE=PERCENT\n",
        "EXIT STATUS");
    assertEquals(
        folder + "/prefix/bin/jprof\n",
        output(
            "source /usr/share/modules/init/bash; module use prefix/share/modulefiles; module load"
                + " jcollect; command -v jprof"));

    String ask =
        "source prefix/share/bash-completion/completions/jprof; set +e; ask() {"
            + " COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); _jcollect $1; echo ${COMPREPLY[*]};"
            + " };";
    assertEquals(
        "compare\n-fail-over\nloop line\n-dcache\nsimulate\n\ngfortran\n",
        output(
            ask
                + "ask jprof comp; ask jprof compare -fail; ask jprof -top 3 -by l; ask jcollect -o"
                + " x -dca; ask jcollect -engine s; ask jcollect ./program -dca;"
                + " ask jcollect -quiet gfortran | tr ' ' '\\n' | grep -xm1 gfortran"));
    // zsh completes only on a terminal.
    write(
        "typist",
        """
        zmodload zsh/zpty
        zpty shell TERM=dumb zsh -f
        zpty -w shell 'fpath=($PWD/prefix/share/zsh/site-functions $fpath); autoload compinit; compinit -uD'
        zpty -w shell 'echo re""ady'
        zpty -r shell seen '*ready*'
        zpty -w shell $'jprof compa\\t-fail-o\\t\\C-aecho >>lines '
        zpty -w shell $'jcollect -engine sim\\t-dca\\t\\C-aecho >>lines '
        zpty -w shell 'echo do""ne'
        zpty -r shell seen '*done*'
        """);
    assertEquals(
        "jprof compare -fail-over\njcollect -engine simulate -dcache\n",
        output("EDITOR= VISUAL= zsh -f typist; cat lines"));
  }

  @Test
  void theNoticesNameAllThatIsInTheJar() throws IOException {
    List<String> named =
        Pattern.compile("`([a-z0-9/]+)`")
            .matcher(Files.readString(Shell.ROOT.resolve("NOTICES.md")))
            .results()
            .map(found -> found.group(1) + "/")
            .toList();
    assertEquals(
        List.of(),
        output("jar tf $ROOT/cli/target/jcollect.jar")
            .lines()
            .filter(entry -> entry.matches("(?!jcollect/|META-INF/).*\\.(class|so)"))
            .filter(entry -> named.stream().noneMatch(entry::startsWith))
            .limit(5)
            .toList());
    String listing = output("tar tzf " + PLAIN + ".tar.gz");
    assertContains(listing, "NOTICES.md", "NOTICE.txt", "bin/jprof.cmd");
    assertLacks(listing, "runtime/");
  }

  @Test
  void theArchiveHasTheLicenceOfEveryLibraryInTheNotices() throws IOException {
    String listing = output("tar tzf " + PLAIN + ".tar.gz");
    List<String> libraries =
        Files.readAllLines(Shell.ROOT.resolve("NOTICES.md")).stream()
            .filter(line -> line.startsWith("|"))
            .skip(2)
            .toList();
    assertFalse(libraries.isEmpty());
    for (String library : libraries) {
      for (String text :
          library.replaceAll(".*\\| ([^|]*) \\|$", "$1").replace("`", "").split(", ")) {
        assertContains(listing, "/share/doc/jcollect/licences/" + text + "\n");
      }
    }
  }
}
