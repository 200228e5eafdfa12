package jcollect.readers.imports.perfdata;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.ModuleKind;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.space.AddressSpace;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.imports.foreign.Input;
import org.jspecify.annotations.Nullable;

/** Names the kernel's routines, from a list of symbols or an image of that very build. */
final class KernelSymbols {
  private static final String PERFS_NAME = "[kernel.kallsyms]";

  private final Header header;
  private final Surroundings around;
  private final Binaries binaries;
  private String mappedBuildId = "";
  private String referenceName = "_text";
  private long referenceAddress;
  private AddressSpace<String> symbols = new AddressSpace<>();
  private @Nullable Binary image;

  KernelSymbols(Header header, Surroundings around, Binaries binaries) {
    this.header = header;
    this.around = around;
    this.binaries = binaries;
  }

  /**
   * Takes a mapping of the kernel, whose name ends in a symbol and whose offset is its address; or
   * of a module.
   */
  String moduleName(String mapped, long reference, String buildId) {
    if (mapped.startsWith(PERFS_NAME)) {
      referenceName = mapped.substring(PERFS_NAME.length());
      referenceAddress = reference;
      mappedBuildId = buildId;
      return CodeModule.KERNEL;
    }
    String module =
        OsText.baseName(mapped).replaceFirst("\\.ko(?:\\.\\w+)?$", "").replace('-', '_');
    return mapped.contains("vmlinu") || mapped.startsWith("[kernel")
        ? CodeModule.KERNEL
        : module.startsWith("[") ? module : "[" + module + "]";
  }

  /** Takes the sampled addresses, sorted. */
  void load(long[] addresses, Consumer<Diagnostic> warnings) throws IOException {
    String id = buildId();
    List<String> lists =
        new ArrayList<>(
            around.options.kallsyms().isEmpty() ? List.of() : List.of(around.options.kallsyms()));
    lists.addAll(around.cached(id, "kallsyms"));
    if (id.isEmpty() ? around.isSameMachine() && referenceAddress != 0 : isRunning(id)) {
      lists.add("/proc/kallsyms");
    }
    for (String list : lists) {
      if (symbols.size() == 0
          && Files.isRegularFile(OsText.path(list))
          && Files.isReadable(OsText.path(list))) {
        try (Input input = new Input(list, around.options.environment())) {
          symbols = Kallsyms.read(input, addresses, referenceName, referenceAddress);
        }
      }
      if (symbols.size() == 0 && list.equals(around.options.kallsyms())) {
        warnings.accept(
            Diagnostic.warning(
                "-kallsyms "
                    + list
                    + " names none of the kernel's samples. It must be a readable file, copied by"
                    + " root from /proc/kallsyms: others see only zeros there."));
      }
    }
    if (symbols.size() == 0 && !id.isEmpty() && referenceAddress != 0) {
      String release = header.text(Header.HEADER_OSRELEASE);
      List<String> paths =
          List.of(
              "/usr/lib/debug/boot/vmlinux-" + release,
              "/usr/lib/debug/lib/modules/" + release + "/vmlinux",
              "/boot/vmlinux-" + release,
              "/vmlinux");
      image = binaries.withId(id, paths).orElse(null);
    }
  }

  String buildId() {
    return mappedBuildId.isEmpty() ? header.kernelBuildId() : mappedBuildId;
  }

  /** The symbol at an address in a module, or empty. */
  String nameAt(String module, long address) {
    boolean inKernel = ModuleKind.of(module) == ModuleKind.KERNEL;
    if (image != null && inKernel) {
      ElfFile file = image.file();
      // The kernel is moved at boot. Only on Arm does _text lie before .text.
      long linked =
          file.sectionAddress(
              referenceName.equals("_text")
                      && file.has(".head.text")
                      && file.machine() == ElfFile.EM_AARCH64
                  ? ".head.text"
                  : ".text");
      return image.resolve(file.fileOffsetOf(address - referenceAddress + linked)).symbol();
    }
    String[] fields = Objects.toString(symbols.at(address), "").split("\\s+", 2);
    return inKernel || (fields.length > 1 && fields[1].equals(module)) ? fields[0] : "";
  }

  private static boolean isRunning(String buildId) {
    try (InputStream notes = Files.newInputStream(Path.of("/sys/kernel/notes"))) {
      return HexFormat.of().formatHex(notes.readNBytes(1 << 16)).contains(buildId);
    } catch (IOException notLinux) {
      return false;
    }
  }
}
