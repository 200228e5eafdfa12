package jcollect.collector.linux;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * One call of {@code posix_spawn}. ProcessBuilder will not do: it closes inherited descriptors,
 * mangles bytes, and leaves the JVM's signal state in the child.
 */
public final class Spawn implements AutoCloseable {
  private static final short POSIX_SPAWN_SETSIGDEF_SETSIGMASK = 0x0c;
  private static final short POSIX_SPAWN_SETPGROUP = 0x02;
  private static final int OPAQUE_STRUCT_BYTES = 1024;
  private static final int DESCRIPTORS_OPENED_MEANWHILE = 32;

  private final List<Memory> held = new ArrayList<>();
  private final Memory actions = allocate(OPAQUE_STRUCT_BYTES);
  private final Memory attributes = allocate(OPAQUE_STRUCT_BYTES);

  /** The child ignores a signal only if it is in {@code ignored} and we ignore it at the time. */
  public Spawn(long blocked, long ignored) {
    Libc.posix_spawn_file_actions_init(actions);
    Libc.posix_spawnattr_init(attributes);
    Libc.posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGDEF_SETSIGMASK);
    Libc.posix_spawnattr_setsigmask(attributes, Libc.sigset(blocked));
    // Unless they are named here, glibc leaves its own signals 32 and 33 ignored in the child.
    Libc.posix_spawnattr_setsigdefault(attributes, Libc.sigset(~ignored));
  }

  /** Kills and reaps a helper that this class started. */
  public static void end(int pid) {
    Libc.kill(pid, Libc.SIGKILL);
    Libc.wait4(pid, new int[1], 0, new long[Libc.RUSAGE_WORDS]);
  }

  void leaveGroup() {
    Libc.posix_spawnattr_setflags(
        attributes, (short) (POSIX_SPAWN_SETSIGDEF_SETSIGMASK | POSIX_SPAWN_SETPGROUP));
  }

  /** The numbers of our open descriptors. */
  private static BitSet openDescriptors() {
    BitSet open = new BitSet();
    String[] names = new File("/proc/self/fd").list();
    for (String name : names == null ? new String[] {"255"} : names) {
      open.set(Integer.parseInt(name));
    }
    return open;
  }

  /** Closes all descriptors but these in the child. The JVM opens its own without O_CLOEXEC. */
  public void keepOnly(Set<Integer> kept) {
    BitSet closed = openDescriptors();
    int next = 0;
    for (int i = 0; i < DESCRIPTORS_OPENED_MEANWHILE; i++) {
      next = closed.nextClearBit(next);
      closed.set(next);
    }
    for (int fd = closed.nextSetBit(0); fd >= 0; fd = closed.nextSetBit(fd + 1)) {
      if (!kept.contains(fd)) {
        close(fd);
      }
    }
  }

  public void close(int fd) {
    Libc.posix_spawn_file_actions_addclose(actions, fd);
  }

  @Override
  public void close() {
    Libc.posix_spawn_file_actions_destroy(actions);
    held.forEach(Memory::close);
  }

  public void duplicate(int from, int to) {
    Libc.posix_spawn_file_actions_adddup2(actions, from, to);
  }

  public void open(int fd, String path, int flags) {
    Libc.posix_spawn_file_actions_addopen(actions, fd, string(path), flags, 0);
  }

  /** Returns the child's process ID, or the error number negated. */
  public int start(String path, List<String> arguments, List<String> environment) {
    int[] pid = new int[1];
    int error =
        Libc.posix_spawn(
            pid, Libc.string(path), actions, attributes, strings(arguments), strings(environment));
    return error == 0 ? pid[0] : -error;
  }

  private Pointer string(String text) {
    return strings(List.of(text)).getPointer(0);
  }

  /** A null-terminated array of pointers, followed by the strings that they point to. */
  private Pointer strings(List<String> texts) {
    long[] pointers = new long[texts.size() + 1];
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = 0; i < texts.size(); i++) {
      pointers[i] = bytes.size();
      bytes.writeBytes(Libc.string(texts.get(i)));
    }
    long start = 8L * pointers.length;
    Memory memory = allocate(start + bytes.size());
    for (int i = 0; i < texts.size(); i++) {
      pointers[i] += Pointer.nativeValue(memory) + start;
    }
    memory.write(0, pointers, 0, pointers.length);
    memory.write(start, bytes.toByteArray(), 0, bytes.size());
    return memory;
  }

  private Memory allocate(long bytes) {
    Memory memory = new Memory(bytes);
    held.add(memory);
    return memory;
  }
}
