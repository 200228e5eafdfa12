package jcollect.cli.jprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.analysis.listing.Disassembler;
import jcollect.analysis.listing.Excerpt;
import jcollect.events.base.Environment;
import jcollect.events.profile.MachineCode;

/** Reads arm64 instructions through binutils' objdump, since no Java library does. */
public final class Objdump implements Disassembler {
  private static final Pattern LINE = Pattern.compile(" *([0-9a-f]{1,16}):\t[0-9a-f ]+\t(.*)");
  private static final Pattern JUMP =
      Pattern.compile("(?:b|b\\.\\w+|cbn?z|tbn?z)\t(?:.*, )?0x([0-9a-f]{1,16}).*");

  private final Environment environment;

  public Objdump(Environment environment) {
    this.environment = environment;
  }

  @Override
  public List<Instruction> read(MachineCode code) {
    for (String name :
        code.architecture().equals("arm64")
            ? List.of("aarch64-linux-gnu-objdump", "objdump")
            : List.<String>of()) {
      try {
        Optional<String> program = environment.findProgram(name);
        List<Instruction> found = program.isPresent() ? run(program.get(), code) : List.of();
        if (!found.isEmpty()) {
          return found;
        }
      } catch (IOException unusable) {
        // The report says that there is no objdump for these instructions.
      }
    }
    return List.of();
  }

  private static List<Instruction> run(String program, MachineCode code) throws IOException {
    Path file = Files.createTempFile("jprof", ".bin");
    try {
      try (FileChannel out = FileChannel.open(file, StandardOpenOption.WRITE)) {
        out.write(code.bytes().duplicate());
      }
      Process process =
          new ProcessBuilder(
                  program,
                  "-D",
                  "-z",
                  "-b",
                  "binary",
                  "-m",
                  "aarch64",
                  "--adjust-vma=0x" + Long.toHexString(code.address()),
                  file.toString())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try (InputStream in = process.getInputStream()) {
        return new String(in.readAllBytes(), UTF_8)
            .lines()
            .map(LINE::matcher)
            .filter(Matcher::matches)
            .map(line -> instruction(line, code))
            .toList();
      }
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private static Instruction instruction(Matcher line, MachineCode code) {
    Matcher jump = JUMP.matcher(line.group(2));
    long target = jump.matches() ? Long.parseUnsignedLong(jump.group(1), 16) - code.address() : -1;
    return new Instruction(
        (int) (Long.parseUnsignedLong(line.group(1), 16) - code.address()),
        Excerpt.expand(line.group(2)),
        target >= 0 && target < code.bytes().remaining() ? (int) target : -1);
  }
}
