package jcollect.events.store;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.Remark;

/**
 * The fields of the rows that tell how the code was built. Each writer stands beside its reader.
 */
final class BuildRows {
  private BuildRows() {}

  static Encoder of(Remark remark, ToIntFunction<String> strings) {
    Encoder out = new Encoder();
    out.number(strings.applyAsInt(remark.file()));
    out.number(remark.line());
    out.number(remark.column());
    for (String text :
        List.of(
            remark.routine(),
            remark.compiler(),
            remark.kind().name(),
            remark.topic().name(),
            remark.subject().name(),
            remark.gist(),
            remark.text(),
            remark.symbol())) {
      out.number(strings.applyAsInt(text));
    }
    return out;
  }

  static Remark remark(Decoder in, List<String> strings) {
    return new Remark(
        Rows.string(in, strings),
        in.smallAmount(),
        in.smallAmount(),
        Rows.string(in, strings),
        Rows.string(in, strings),
        Remark.Kind.valueOf(Rows.string(in, strings)),
        Remark.Topic.valueOf(Rows.string(in, strings)),
        Remark.Subject.valueOf(Rows.string(in, strings)),
        Rows.string(in, strings),
        Rows.string(in, strings),
        in.hasMore() ? Rows.string(in, strings) : "");
  }

  /** Takes an earlier row back. */
  static Encoder withdrawal(Remark remark, ToIntFunction<String> strings) {
    Encoder out = of(remark, strings);
    out.flag(true);
    return out;
  }

  /** Of a row whose remark has been read. */
  static boolean isWithdrawal(Decoder rest) {
    return rest.hasMore() && rest.flag();
  }

  /** A compilation, or a source's checksum. */
  static Encoder ofFile(String file, String fact) {
    Encoder out = new Encoder();
    out.text(file);
    out.text(fact);
    return out;
  }

  static Encoder of(MachineCode code, ToIntFunction<String> strings) {
    Encoder out = new Encoder();
    out.number(code.module());
    out.number(code.fileOffset());
    out.number(code.address());
    out.text(code.architecture());
    out.bytes(code.bytes());
    out.number(code.lines().size());
    int offset = 0;
    for (MachineCode.Line line : code.lines()) {
      out.number(line.offset() - (long) offset);
      out.number(strings.applyAsInt(line.file()));
      out.number(line.line());
      offset = line.offset();
    }
    return out;
  }

  static MachineCode code(Decoder in, int modules, List<String> strings) {
    int module = in.index(modules);
    long fileOffset = in.amount();
    long address = in.number();
    String architecture = in.text();
    ByteBuffer bytes = in.bytes();
    List<MachineCode.Line> lines = new ArrayList<>();
    int offset = 0;
    for (int left = in.length(); left > 0; left--) {
      offset += in.index(bytes.remaining() - offset);
      lines.add(new MachineCode.Line(offset, Rows.string(in, strings), in.smallAmount()));
    }
    return new MachineCode(module, fileOffset, address, architecture, bytes, List.copyOf(lines));
  }
}
