package jcollect.collector.linux;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Local sockets that keep messages whole, never block, and pass descriptors, as Java's cannot. */
public final class UnixSocket {
  private static final short AF_UNIX = 1;
  private static final int SOCK_SEQPACKET = 5;
  private static final int FLAGS = Libc.O_NONBLOCK | Libc.O_CLOEXEC;
  private static final int SOL_SOCKET = 1;
  private static final int SO_PEERCRED = 17;
  private static final int SCM_RIGHTS = 1;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int PATH_BYTES = 108;
  private static final int BACKLOG = 4096;
  private static final int MSGHDR_BYTES = 56;
  private static final int IOVEC_BYTES = 16;
  private static final int CMSGHDR_BYTES = 16;

  static {
    Native.register(UnixSocket.class, Jna.process());
  }

  private UnixSocket() {}

  /** Returns the descriptor of a new socket that takes connections at that path. */
  public static int listening(String path) throws IOException {
    byte[] name = Libc.string(path);
    if (name.length > PATH_BYTES) {
      throw new IOException("its name is too long for a socket");
    }
    byte[] address =
        ByteBuffer.allocate(2 + name.length)
            .order(ByteOrder.nativeOrder())
            .putShort(AF_UNIX)
            .put(name)
            .array();
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | FLAGS, 0);
    if (fd < 0 || bind(fd, address, address.length) != 0 || listen(fd, BACKLOG) != 0) {
      String reason = Libc.reason(Libc.errno());
      Libc.close(fd);
      throw new IOException(reason);
    }
    return fd;
  }

  /** The next connection, or -1. */
  public static int accept(int listening) {
    return accept4(listening, 0, 0, FLAGS);
  }

  /** The process that connected, by the kernel's word; 0 if we cannot see it. */
  public static int peer(int connection) {
    int[] pidUidGid = new int[3];
    getsockopt(connection, SOL_SOCKET, SO_PEERCRED, pidUidGid, new int[] {4 * pidUidGid.length});
    return pidUidGid[0];
  }

  /** Sends one message, with copies of the descriptors, unless the other end has gone. */
  public static void send(int connection, long[] words, int[] descriptors) {
    long rightsBytes = CMSGHDR_BYTES + 4L * descriptors.length;
    long textAt = MSGHDR_BYTES + IOVEC_BYTES;
    long rightsAt = textAt + 8L * words.length;
    try (Memory message = new Memory(rightsAt + rightsBytes)) {
      long base = Pointer.nativeValue(message);
      long[] headerAndVector = {
        0,
        0,
        base + MSGHDR_BYTES,
        1,
        base + rightsAt,
        rightsBytes,
        0,
        base + textAt,
        rightsAt - textAt
      };
      message.write(0, headerAndVector, 0, headerAndVector.length);
      message.write(textAt, words, 0, words.length);
      message.setLong(rightsAt, rightsBytes);
      message.setInt(rightsAt + 8, SOL_SOCKET);
      message.setInt(rightsAt + 12, SCM_RIGHTS);
      message.write(rightsAt + CMSGHDR_BYTES, descriptors, 0, descriptors.length);
      sendmsg(connection, message, MSG_NOSIGNAL);
    }
  }

  private static native int socket(int domain, int type, int protocol);

  private static native int bind(int fd, byte[] address, int length);

  private static native int listen(int fd, int backlog);

  private static native int accept4(int fd, long address, long length, int flags);

  private static native int getsockopt(int fd, int level, int name, int[] value, int[] length);

  private static native long sendmsg(int fd, Pointer message, int flags);
}
